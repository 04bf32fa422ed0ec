// Edits that a masked language model finds likely, in the context of the edits so far.
import { MASK, type Slot } from '../../models/maskedModel';
import { isEdited } from '../../text/edits';
import type { Word } from '../../text/words';
import type { Proposer, Setting } from '../parts';
import { slotIn, slotWithin } from './context';
import { maskedModelOf } from './fluency';
import { recasedSwapsOf } from './proposals';
import { wordClassIn } from './wordClasses';

interface Fills {
  /** How many of the likeliest words are taken. */
  count: number;
  minProbability?: number;
}

/** Not a piece of a word, a mark or a stray letter. */
const WHOLE_WORD = /^([a-z]{2,}|a|i)$/;

/** CLARE merges only words that make a phrase: the classes that may follow each class. */
const MERGEABLE: Record<string, string[]> = {
  n: ['n'],
  a: ['n', 'Value', 'a', 'r'],
  r: ['a', 'v'],
  v: ['r', 'v', 'n', 'a'],
  Determiner: ['n', 'a'],
  Pronoun: ['n', 'a'],
  Value: ['Value', 'n'],
};

/** Unless `isMasked`, the model sees the word, and so keeps closer to its meaning. */
export function maskedSwaps({ isMasked, ...fills }: Fills & { isMasked: boolean }): Proposer {
  return async (word, base, setting) => {
    // At the first of a word's several pieces, the model would guess only beginnings of words.
    const isShown =
      !isMasked && (await (await maskedModelOf(setting)).piecesOf([word.text]))[0]?.length === 1;
    const words = await likeliestIn(
      slotIn(base, word, setting),
      isShown ? word.text : MASK,
      fills,
      setting,
      word,
    );
    return recasedSwapsOf(word, 'masked-swap', words);
  };
}

/** A new word before the word. */
export function maskedInsertions(fills: Fills): Proposer {
  return async ({ start }, base, setting) => {
    const { left, right } = slotIn(base, { start, end: start }, setting);
    const words = await likeliestIn({ left, right: ` ${right}` }, MASK, fills, setting);
    return words.map((word) => ({ start, end: start, replacement: `${word} `, kind: 'masked-insertion' }));
  };
}

/** One word in place of the word and the next. */
export function maskedMerges(fills: Fills): Proposer {
  return async (word, base, setting) => {
    const { text } = setting.subject;
    const next = setting.words.find(({ start }) => start >= word.end);
    if (!next || !/^ +$/.test(text.slice(word.end, next.start)) || isEdited(base, next)) return [];
    const pair = { start: word.start, end: next.end, text: text.slice(word.start, next.end) };
    const slot = slotIn(base, pair, setting);
    const classOf = ({ start, end, text: own }: Word) =>
      wordClassIn(slotWithin(slot, pair.text, { start: start - pair.start, end: end - pair.start }), own);
    if (!MERGEABLE[await classOf(word)]?.includes(await classOf(next))) return [];
    return recasedSwapsOf(pair, 'masked-merge', await likeliestIn(slot, MASK, fills, setting, word));
  };
}

async function likeliestIn(
  slot: Slot,
  filling: string,
  { count, minProbability = 0 }: Fills,
  setting: Setting,
  replaced?: Word,
): Promise<string[]> {
  const reading = await (await maskedModelOf(setting)).read(slot, filling, setting);
  const words: string[] = [];
  for (const token of reading.likeliest(Math.log(minProbability))) {
    if (words.length >= count) break;
    if (WHOLE_WORD.test(token) && token !== replaced?.text.toLowerCase()) words.push(token);
  }
  return words;
}
