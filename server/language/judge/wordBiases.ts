import { sum } from '../../numbers';
import { readingsOf } from '../inflection';
import type { Change } from './changes';
import table from './wordBiases.json';

/** What a bias can belong to: the old word, the new word, and the two together. */
export function biasKeysOf(change: Pick<Change, 'before' | 'after'>): string[] {
  const lemmaOf = (words: string) => readingsOf(words.toLowerCase())[0]?.lemma ?? words.toLowerCase();
  const [old, fresh] = [lemmaOf(change.before), lemmaOf(change.after)];
  return [`${old}>`, `>${fresh}`, `${old}>${fresh}`];
}

/** How much more often these very words were labelled valid than the network expects, in log-odds. */
export function biasOf(change: Pick<Change, 'before' | 'after'>): number {
  return sum(biasKeysOf(change).map((key) => (table as Record<string, number | undefined>)[key] ?? 0));
}
