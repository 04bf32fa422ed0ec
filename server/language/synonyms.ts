// WordNet's synonyms as NLTK gives them: every sense, however rare, and names too.
import { readFileSync } from 'node:fs';
import { append, lazy, memoised } from '../collections';
import { builtFile } from '../installation';
import { PARTS_OF_SPEECH, readingsOf } from './inflection';
import type { PartOfSpeech } from './wordnet';

/** The endings that WordNet's morphy(7) takes off, each with what it puts back. */
const DETACHMENTS: Record<PartOfSpeech, string[]> = {
  n: ['s>', 'ses>s', 'ves>f', 'xes>x', 'zes>z', 'ches>ch', 'shes>sh', 'men>man', 'ies>y'],
  v: ['s>', 'ies>y', 'es>e', 'es>', 'ed>e', 'ed>', 'ing>e', 'ing>'],
  a: ['er>', 'est>', 'er>e', 'est>e'],
  r: ['better>well', 'best>well'],
};

/** The lemmas of each sense, under the part of speech and lower-case lemma. */
const senses = lazy(() => {
  const byLemma = new Map<string, string[][]>();
  for (const line of readFileSync(builtFile('wordnet-synonyms.txt'), 'utf8').split('\n')) {
    const [pos = '', ...lemmas] = line.split(' ');
    for (const lemma of lemmas) append(byLemma, `${pos} ${lemma.toLowerCase()}`, lemmas);
  }
  return byLemma;
});

/** The one-word lemmas of every sense of a lower-case word, its own among them. They are not inflected. */
export const synonymsOf = memoised((word): string[] => [
  ...new Set(
    PARTS_OF_SPEECH.flatMap((pos) =>
      stemsOf(word, pos).flatMap((stem) => senses().get(`${pos} ${stem}`)?.flat() ?? []),
    ),
  ),
]);

function stemsOf(word: string, pos: PartOfSpeech): string[] {
  const regular = DETACHMENTS[pos].flatMap((rule) => {
    const [ending = '', restored = ''] = rule.split('>');
    return word.endsWith(ending) ? word.slice(0, -ending.length) + restored : [];
  });
  const listed = readingsOf(word).flatMap((reading) => (reading.pos === pos ? reading.lemma : []));
  return [word, ...regular, ...listed];
}
