import { readFileSync } from 'node:fs';
import { lazy } from '../collections';
import { builtFile } from '../installation';

/** A power of two, and about four for each word. */
const SLOTS = 2 ** 20;
const SPACE = 32;

function slotOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
  return (hash >>> 12) % SLOTS;
}

/** A table of offsets into the file, as a Map of a quarter of a million strings takes too long to fill. */
const lexicon = lazy(() => {
  const text = readFileSync(builtFile('frequent-words.txt'), 'latin1');
  const starts = new Uint32Array(SLOTS);
  const shares = new Float32Array(SLOTS);
  const everyday: string[][] = [];
  for (const { 0: line, 1: head = '', 2: logShare, 3: kind, index } of text.matchAll(/^((\S+) (\S+) ).*/gm)) {
    const share = Math.exp(Number(logShare));
    for (let start = index + head.length; start < index + line.length;) {
      const end = text.indexOf(' ', start);
      let slot = slotOf(text, start, end);
      while (starts[slot]) slot = (slot + 1) % SLOTS;
      starts[slot] = start;
      shares[slot] = share;
      start = end + 1;
    }
    if (kind === 'everyday') everyday.push(line.slice(head.length, -1).split(' '));
  }
  return { text, starts, shares, everyday: new Set(everyday.flat()) };
});

/** Roughly the share of running English that is this lower-case word or name. Zero if it is in no list. */
export function frequencyOf(word: string): number {
  const { text, starts, shares } = lexicon();
  for (let slot = slotOf(word, 0, word.length); ; slot = (slot + 1) % SLOTS) {
    const start = starts[slot];
    if (!start) return 0;
    if (text.charCodeAt(start + word.length) === SPACE && text.startsWith(word, start))
      return shares[slot] ?? 0;
  }
}

/** The words that most readers know, without names and abbreviations. */
export function everydayWords(): ReadonlySet<string> {
  return lexicon().everyday;
}

/** About this share of all the listed words and names, always the same ones. */
export function sampleOfWords(share: number): string[] {
  const { text, starts } = lexicon();
  const sampled = starts.subarray(0, SLOTS * share).filter(Boolean);
  return Array.from(sampled, (start) => text.slice(start, text.indexOf(' ', start)));
}
