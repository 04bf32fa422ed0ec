import { hashOf } from '../../server/installation';

/** Data sets that share a text tokenise it differently, so it is known by its first letters alone. */
const LETTERS = 24;

export function keyOf(original: string): number {
  const letters = original.toLowerCase().replace(/-[lr]rb-|\\n|[^a-z]/g, '');
  return parseInt(hashOf(letters.slice(0, LETTERS)).slice(0, 8), 16);
}

/** Half of all texts, in any file. The `unnatural` flag is fitted on none of them, nor on any attack on them. */
export function isHeldOut(original: string): boolean {
  return keyOf(original) % 2 === 0;
}
