import { unreadSpan } from '../attack/attack';
import { drive } from '../attack/driver';
import { goalFor } from '../attack/goals';
import type { Search } from '../attack/parts';
import { slips as slipStage } from '../attack/recipes';
import { searchSpace, type Terms } from '../attack/space';
import { defined } from '../errors';
import type { Model, Scheduling, Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { sum } from '../numbers';
import { overlaps, type Span } from '../text/spans';

export const DEFAULT_SLIP_SAMPLE = 300;

export interface SensitivitySettings extends Pick<Terms, 'protectedWords'> {
  /** About how many slips to try. `Infinity` tries them all. */
  sample?: number;
  seed?: number;
}

export interface WordSensitivity extends Span {
  tried: number;
  flips: number;
}

export interface TypoSensitivity extends Prediction {
  words: WordSensitivity[];
  /** The share of the tried slips that change the prediction. */
  flipRate: number;
  unread?: Span;
}

/** How often one slip in each word changes the model's answer. Every counted flip is confirmed. */
export async function typoSensitivity(
  model: Model,
  subject: Subject,
  {
    sample = DEFAULT_SLIP_SAMPLE,
    seed = 0,
    protectedWords,
    ...scheduling
  }: SensitivitySettings & Scheduling = {},
): Promise<TypoSensitivity> {
  const { text } = subject;
  const [[first], read] = await Promise.all([
    model.predict([text], { ...scheduling, subject }),
    model.readSpan(subject),
  ]);
  const output = defined(first);
  const space = searchSpace(subject, slipStage, { read, maxEdits: 1, seed, protectedWords });

  // Each word gives the same share of its slips, so the total stands for a uniform sample.
  const slips = space.words.map((word) => space.editsOf(word));
  const share = sample / sum(slips.map((edits) => edits.length));
  const chosen = slips.map((edits) =>
    space.random.shuffled(edits).slice(0, Math.max(1, Math.round(share * edits.length))),
  );
  const search: Search = function* (_, original) {
    yield space.extend(original, chosen.flat());
  };
  const goal = goalFor(model, output);
  const limits = { shrinks: false, wanted: Infinity, budget: Infinity };
  const { flips = [], queries = 1 } = goal
    ? await drive({ model, subject, output, goal, search, space, ...limits, ...scheduling })
    : {};

  const words = space.words
    .map((word, index) => ({
      start: word.start,
      end: word.end,
      tried: goal ? defined(chosen[index]).length : 0,
      flips: flips.filter(({ edits }) => edits.some((edit) => overlaps(edit, word))).length,
    }))
    .filter(({ tried }) => tried > 0);
  const unread = unreadSpan(text, read);
  return {
    ...predictionOf(model, output),
    words,
    flipRate: flips.length / Math.max(1, queries - 1),
    ...(unread && { unread }),
  };
}
