import { readFileSync } from 'node:fs';
import { lazy } from '../collections';
import { builtFile } from '../installation';

const lexicon = lazy(() => {
  const shares: number[] = [];
  const bands = new Map<string, number>();
  const everyday = new Set<string>();
  for (const line of readFileSync(builtFile('frequent-words.txt'), 'utf8').split('\n')) {
    const words = line.split(' ');
    const [logShare, kind] = words.splice(0, 2);
    const band = shares.push(Math.exp(Number(logShare))) - 1;
    for (const word of words) bands.set(word, band);
    if (kind === 'everyday') for (const word of words) everyday.add(word);
  }
  return { shares, bands, everyday };
});

/** Roughly the share of running English that is this lower-case word or name. Zero if it is in no list. */
export function frequencyOf(word: string): number {
  const { shares, bands } = lexicon();
  const band = bands.get(word);
  return band === undefined ? 0 : (shares[band] ?? 0);
}

/** The words that most readers know, without names and abbreviations. */
export function everydayWords(): ReadonlySet<string> {
  return lexicon().everyday;
}

export function listedWords(): Iterable<string> {
  return lexicon().bands.keys();
}
