import { readFileSync } from 'node:fs';
import { builtFile } from '../installation';

let words: Set<string> | undefined;

/** Whether SCOWL lists the word, in any case and any English spelling, alone or before an ending such as 's. */
export function isDictionaryWord(word: string): boolean {
  words ??= new Set(readFileSync(builtFile('english-words.txt'), 'utf8').split('\n'));
  return words.has(word.toLowerCase().replace(/(?:['’](?:s|d|m|ll|re|ve)|n['’]t)$/, ''));
}
