import { LRUCache } from 'lru-cache';
import { lazy } from '../collections';
import { overlaps, type Span } from '../text/spans';
import type { Form } from './inflection';
import type { PartOfSpeech } from './wordnet';

/** What compromise takes some words to be. */
export interface Tagging {
  pos?: PartOfSpeech;
  form: Form;
  isName: boolean;
  /** All of its tags, such as FemaleName or City. */
  tags: Set<string>;
}

interface Term extends Span {
  tags: string[];
}

const PARTS: Record<string, PartOfSpeech> = { Adjective: 'a', Adverb: 'r', Verb: 'v', Noun: 'n' };
const FORMS: Record<string, Form> = {
  Plural: 'plural',
  Gerund: 'gerund',
  Participle: 'participle',
  PastTense: 'past',
  Infinitive: 'base',
  PresentTense: 'third',
  Comparative: 'comparative',
  Superlative: 'superlative',
};

const tagged = new LRUCache<string, Term[]>({ max: 2000 });

/** The tags of `words`, between `left` and `right`. */
export async function tag(left: string, words: string, right: string): Promise<Tagging> {
  const text = left + words + right;
  const terms = tagged.get(text) ?? (await termsOf(text));
  tagged.set(text, terms);
  const span = { start: left.length, end: left.length + words.length };
  const tags = new Set(terms.filter((term) => overlaps(term, span)).flatMap((term) => term.tags));
  const firstOf = <T>(values: Record<string, T>) =>
    Object.entries(values).find(([name]) => tags.has(name))?.[1];
  return { pos: firstOf(PARTS), form: firstOf(FORMS) ?? 'base', isName: tags.has('ProperNoun'), tags };
}

// It takes a third of a second to load, and typos do not need it.
const compromise = lazy(async () => (await import('compromise/two')).default);

/** The tagger's words and phrases, in lower case, each with its tags. */
export const taggerLexicon = lazy(async (): Promise<ReadonlyMap<string, string[]>> => {
  const { one } = (await compromise()).model() as { one: { lexicon: Record<string, string | string[]> } };
  return new Map(Object.entries(one.lexicon).map(([words, tags]) => [words, [tags].flat()]));
});

async function termsOf(text: string): Promise<Term[]> {
  const nlp = await compromise();
  const sentences = nlp(text).json({ offset: true }) as {
    terms: { tags: string[]; offset: { start: number; length: number } }[];
  }[];
  return sentences.flatMap(({ terms }) =>
    terms.map(({ tags, offset: { start, length } }) => ({ tags, start, end: start + length })),
  );
}
