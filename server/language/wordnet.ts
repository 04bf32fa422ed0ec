import { readFileSync } from 'node:fs';
import { append, lazy, memoised } from '../collections';
import { builtFile } from '../installation';
import { sum } from '../numbers';

/** Noun, verb, adjective, and adverb or other uninflected word. */
export type PartOfSpeech = 'n' | 'v' | 'a' | 'r';

export interface Lemma {
  lemma: string;
  pos: PartOfSpeech;
}

export interface Synset {
  pos: PartOfSpeech;
  lemmas: string[];
  near: Synset[];
  broader: Synset[];
  opposite: Synset[];
}

export interface Sense {
  synset: Synset;
  /** Its share of the lemma's uses as this part of speech. */
  share: number;
  /** About how often a sense-tagged corpus has it. */
  count: number;
}

/** As scripts/lexicon.mjs writes it. */
interface WordNetFile {
  synsets: [
    PartOfSpeech,
    lemmas: string[],
    counts: number[],
    near: number[],
    broader: number[],
    opposite: number[],
  ][];
  antonyms: [string, string][];
  forms: Record<string, Record<string, string[]>>;
}

export const wordNet = lazy(() => {
  const file = JSON.parse(readFileSync(builtFile('wordnet.json'), 'utf8')) as WordNetFile;
  const senses = new Map<string, Omit<Sense, 'share'>[]>();
  const synsets = file.synsets.map(([pos, lemmas, counts]) => {
    const synset: Synset = { pos, lemmas, near: [], broader: [], opposite: [] };
    lemmas.forEach((lemma, index) => {
      append(senses, lemma, { synset, count: counts[index] ?? 0 });
    });
    return synset;
  });
  const at = (indexes: number[]) => indexes.flatMap((index) => synsets[index] ?? []);
  file.synsets.forEach(([, , , near, broader, opposite], index) => {
    Object.assign(synsets[index] ?? {}, { near: at(near), broader: at(broader), opposite: at(opposite) });
  });
  const antonyms = new Map<string, string[]>();
  for (const [word, antonym] of file.antonyms) append(antonyms, word, antonym);
  return { senses, antonyms, forms: file.forms };
});

const allSensesOf = memoised((lemma): Sense[] => {
  const senses = wordNet().senses.get(lemma) ?? [];
  const totalOf = (pos: PartOfSpeech) =>
    sum(senses.map(({ synset, count }) => (synset.pos === pos ? count : 0)));
  return senses.map(({ synset, count }) => ({ synset, count, share: count / totalOf(synset.pos) }));
});

export function sensesOf({ lemma, pos }: Lemma): Sense[] {
  return allSensesOf(lemma).filter(({ synset }) => synset.pos === pos);
}

/** The senses that oppose `synset`. An adjective also opposes whatever its cluster's head does. */
export function oppositesOf(synset: Synset): Synset[] {
  if (synset.pos !== 'a') return synset.opposite;
  const heads =
    synset.opposite.length > 0 ? synset.opposite : synset.near.flatMap(({ opposite }) => opposite);
  return heads.flatMap((head) => [head, ...head.near]);
}

export function areAntonyms(a: Lemma, b: Lemma): boolean {
  if (wordNet().antonyms.get(a.lemma)?.includes(b.lemma)) return true;
  const senses = sensesOf(a).map(({ synset }) => synset);
  const has = ({ lemmas }: Synset) => lemmas.includes(b.lemma);
  return (
    senses.flatMap(oppositesOf).some(has) && !senses.flatMap((synset) => [synset, ...synset.near]).some(has)
  );
}
