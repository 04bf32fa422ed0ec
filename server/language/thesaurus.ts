import { readFileSync } from 'node:fs';
import { append, lazy } from '../collections';
import { builtFile } from '../installation';
import type { Lemma, PartOfSpeech } from './wordnet';

/** About how often a replacement is fair, for each group of a line of thesaurus.txt. */
export const GRADES = [0.8, 0.5, 0.2] as const;

export interface Entry extends Lemma {
  /** Each with its grade. */
  replacements: ReadonlyMap<string, number>;
}

/** Its entries, by each lemma that they mention. */
export const thesaurus = lazy(() => {
  const entries = new Map<string, Entry[]>();
  const lines = readFileSync(builtFile('thesaurus.txt'), 'utf8').matchAll(/^([^#\r\n]+) ([nvar]):(.+)$/gm);
  for (const [, lemma = '', pos, list = ''] of lines) {
    const groups = list.split(';').map((group) => group.match(/[^, ][^,]*/g) ?? []);
    const replacements = new Map(
      GRADES.flatMap((grade, index) => groups[index]?.map((word) => [word, grade] as const) ?? []),
    );
    const entry = { lemma, pos: pos as PartOfSpeech, replacements };
    for (const mentioned of [lemma, ...replacements.keys()]) append(entries, mentioned, entry);
  }
  return entries;
});

export function entriesWith({ lemma, pos }: Lemma): Entry[] {
  return (
    thesaurus()
      .get(lemma)
      ?.filter((entry) => entry.pos === pos) ?? []
  );
}

export function replacementsOf(word: Lemma): Entry['replacements'] {
  return entriesWith(word).find(({ lemma }) => lemma === word.lemma)?.replacements ?? new Map();
}
