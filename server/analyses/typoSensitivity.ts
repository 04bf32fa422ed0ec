import { unreadSpan } from '../attack/attack';
import { drive, type Flip } from '../attack/driver';
import { goalFor } from '../attack/goals';
import type { Search, SearchSpace } from '../attack/parts';
import { slips as slipStage } from '../attack/recipes';
import { searchSpace, type Terms } from '../attack/space';
import { firstOutput } from '../attack/steadiness';
import type { Model, ModelTask, Scheduling, Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { differsFrom } from '../numbers';
import type { Edit } from '../text/edits';
import type { Span } from '../text/spans';

export const DEFAULT_SLIP_SAMPLE = 300;
/** For models that take much longer over a text. */
const SLOW_SAMPLES: Partial<Record<ModelTask, number>> = { text: 48, answer: 96 };
/** With `against`, the rate is tested after each batch of this many slips. */
const SLIPS_A_TEST = 24;
/** Of a plain random sample. Flips gather in a few words and each word has its share, so this one errs far less. */
const STANDARD_ERRORS = 0.9;
/** A rate that is undecided when this many flips would be expected is too near to matter. */
const MAX_EXPECTED_FLIPS = 7.2;

export interface SensitivitySettings extends Pick<Terms, 'protectedWords' | 'notSame'> {
  /** About how many slips to try. `Infinity` tries them all. */
  sample?: number;
  /** Stop as soon as the flip rate is clearly over or under this one. Some words may then have no slip tried. */
  against?: number;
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
  /** The slips that flip it, most decided first, and those that do not. */
  slips: { flipped: Flip[]; held: Edit[] };
  unread?: Span;
}

/** How often one slip in each word changes the model's answer. Every counted flip is confirmed. */
export async function typoSensitivity(
  model: Model,
  subject: Subject,
  options: SensitivitySettings & Scheduling = {},
): Promise<TypoSensitivity> {
  const {
    sample = SLOW_SAMPLES[model.task] ?? DEFAULT_SLIP_SAMPLE,
    against,
    seed = 0,
    protectedWords,
    notSame,
    priority,
    signal,
  } = options;
  const { text } = subject;
  const [output, read] = await Promise.all([firstOutput(model, subject, options), model.readSpan(subject)]);
  const space = searchSpace(subject, slipStage, { read, maxEdits: 1, seed, protectedWords, notSame, output });

  const tried: Edit[] = [];
  const held: Edit[] = [];
  const search: Search = function* (_, original) {
    const size = Math.min(sample, Math.round(MAX_EXPECTED_FLIPS / (against ?? 0)));
    const untried = uniformOrder(space)
      .filter(
        ({ isWordsFirst }, index) =>
          index < size || (isWordsFirst && against === undefined && model.task !== 'text'),
      )
      .map(({ edit }) => edit);
    const batch = against === undefined ? Infinity : SLIPS_A_TEST;
    while (untried.length > 0) {
      for (const { edits, met } of yield space.extend(original, untried.splice(0, batch))) {
        tried.push(...edits);
        if (!met) held.push(...edits);
      }
      if (differsFrom(against ?? 0, tried.length - held.length, tried.length, STANDARD_ERRORS)) return;
    }
  };
  const goal = goalFor(model, output, undefined, subject);
  const limits = { shrinks: false, wanted: Infinity, budget: Infinity, priority, signal };
  const { flips = [] } = goal ? await drive({ model, subject, output, goal, search, space, ...limits }) : {};

  const words = space.words
    .map(({ start, end }) => {
      const countIn = (edits: Edit[]) => edits.filter((edit) => edit.start === start).length;
      return { start, end, tried: countIn(tried), flips: countIn(tried) - countIn(held) };
    })
    .filter((word) => word.tried > 0);
  const unread = unreadSpan(text, read);
  return {
    ...predictionOf(model, output, subject),
    words,
    flipRate: (tried.length - held.length) / Math.max(1, tried.length),
    slips: { flipped: flips, held },
    ...(unread && { unread }),
  };
}

/** Every slip, so ordered that the first few are a uniform sample, in which each word has close to its share. */
function uniformOrder(space: SearchSpace): { edit: Edit; isWordsFirst: boolean }[] {
  const { words, random } = space;
  return words
    .flatMap((word) => {
      const edits = random.shuffled(space.editsOf(word));
      const offset = random.fraction();
      return edits.map((edit, index) => ({
        edit,
        isWordsFirst: index === 0,
        place: (index + offset) / edits.length,
      }));
    })
    .sort((a, b) => a.place - b.place);
}
