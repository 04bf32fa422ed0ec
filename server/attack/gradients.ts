// The parts of attacks that look inside the model.
import { badInput, defined } from '../errors';
import type { Gradients, TokenGradient } from '../models/gradients';
import type { Model } from '../models/model';
import { addScaled } from '../numbers';
import { casedLike } from '../text/casing';
import { spanAfter, type Variant, variantOf } from '../text/edits';
import { overlaps, type Span } from '../text/spans';
import type { Word } from '../text/words';
import { goalFor } from './goals';
import type { Proposer, Setting } from './parts';

const remembered = new WeakMap<Setting, Map<string, Promise<TokenGradient[]>>>();

/** a2t's ranking: the L1 norm of the mean gradient of each word's tokens. A word that has no gradient gets zero. */
export async function gradientImportance(words: readonly Word[], setting: Setting): Promise<number[]> {
  const tokens = await towardsFlip(variantOf(setting.subject.text, []), setting);
  return words.map((word) => meanOver(word, tokens)?.reduce((norm, value) => norm + Math.abs(value), 0) ?? 0);
}

/**
 * HotFlip: the `count` words that, to first order, move the model furthest from its answer when they replace a word.
 * They are whole tokens of its vocabulary, or else the best of what `among` proposes.
 */
export function gradientSwaps(count: number, among?: Proposer): Proposer {
  return async (word, base, setting) => {
    const { model, priority, signal } = setting;
    const place = placeIn(base, word);
    const direction = place && meanOver(place, await towardsFlip(base, setting));
    if (!direction) return [];
    const { wordsAlong } = gradientsOf(model);
    const { start, end } = word;
    const kind = 'gradient-swap';
    if (among) {
      const proposed = await among(word, base, setting);
      const byWording = new Map(proposed.map((proposal) => [proposal.replacement, proposal]));
      const best = await wordsAlong(direction, count, { among: [...byWording.keys()], priority, signal });
      return best.map((replacement) => ({ ...defined(byWording.get(replacement)), kind }));
    }
    // The word itself may be among the best, and so may what it has become.
    const best = await wordsAlong(direction, count + 2, { priority, signal });
    return [...new Set(best.map((each) => casedLike(word.text, each)))]
      .filter(
        (replacement) => replacement !== word.text && replacement !== base.text.slice(place.start, place.end),
      )
      .slice(0, count)
      .map((replacement) => ({ start, end, replacement, kind }));
  };
}

/** Where the word is, or what has replaced it. Undefined if an edit takes in more or less than the word. */
function placeIn({ edits }: Variant, word: Word): Span | undefined {
  const own = edits.find(({ start, end }) => start === word.start && end === word.end);
  const place = spanAfter(
    word,
    edits.filter((edit) => edit !== own),
  );
  return place && own ? { start: place.start, end: place.start + own.replacement.length } : place;
}

function gradientsOf({ name, gradients }: Model): Gradients {
  if (!gradients) throw badInput(`${name} gives no gradients. Choose a recipe that needs none.`);
  return gradients;
}

/** The gradient of the goal's score, worked out once for each text of a search. */
function towardsFlip(base: Variant, setting: Setting): Promise<TokenGradient[]> {
  const known = remembered.get(setting) ?? new Map<string, Promise<TokenGradient[]>>();
  const tokens = known.get(base.text) ?? workOut(base, setting);
  remembered.set(setting, known.set(base.text, tokens));
  return tokens;
}

async function workOut(
  base: Variant,
  { model, subject, target, priority, signal }: Setting,
): Promise<TokenGradient[]> {
  const options = { subject, priority, signal };
  const [original] = await model.predict([subject.text], options);
  const goal = goalFor(model, defined(original), target, subject);
  // The search has the variant's approximate output already.
  const approximate = base.text !== subject.text;
  const tokens =
    goal &&
    (await gradientsOf(model).of(base.text, (output) => goal(output, base).score, {
      ...options,
      approximate,
    }));
  return tokens ?? [];
}

function meanOver(span: Span, tokens: TokenGradient[]): Float32Array | undefined {
  const own = tokens.filter((token) => overlaps(token, span));
  const mean = own[0] && new Float32Array(own[0].vector.length);
  for (const { vector } of own) addScaled(defined(mean), vector, 1 / own.length);
  return mean;
}
