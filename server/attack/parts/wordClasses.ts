// Parts of speech in context. The tagger is slow, so it is asked only where the lexicon leaves a choice.
import { type Reading, readingsOf } from '../../language/inflection';
import { STOP_WORDS } from '../../language/stopWords';
import { tag } from '../../language/tagger';
import type { Slot } from '../../models/maskedModel';
import { narrowed } from './context';

/** The tagger files some of these under nouns or verbs. */
const CLOSED_CLASSES = ['Pronoun', 'Determiner', 'Preposition', 'Conjunction', 'Value', 'Negative'];

/** On the words that TextAttack gives its tagger. */
function tagIn(slot: Slot, word: string) {
  const { left, right } = narrowed(slot, 4, 3);
  return tag(left, word, right);
}

/** A part of speech, one of the closed classes, or 'other'. Unless strict, a verb counts as a noun. */
export async function wordClassIn(slot: Slot, word: string, isStrict = true): Promise<string> {
  const loosened = (name: string) => (name === 'v' && !isStrict ? 'n' : name);
  const key = word.toLowerCase();
  const [only, ...others] = new Set(readingsOf(key).map(({ pos }) => loosened(pos)));
  if (only && others.length === 0 && !STOP_WORDS.has(key)) return only;
  const { pos = 'other', tags } = await tagIn(slot, word);
  return CLOSED_CLASSES.find((name) => tags.has(name)) ?? loosened(pos);
}

/** How the word is meant there. Undefined if it is no noun, verb, adjective or adverb that the lexicon knows. */
export async function readingIn(slot: Slot, word: string): Promise<Reading | undefined> {
  const readings = readingsOf(word.toLowerCase());
  if (readings.length === 0) return undefined;
  const { pos, form, tags } = await tagIn(slot, word);
  if (CLOSED_CLASSES.some((name) => tags.has(name))) return undefined;
  const fitting = readings.filter((reading) => reading.pos === pos);
  return fitting.find((reading) => reading.form === form) ?? fitting[0] ?? readings[0];
}
