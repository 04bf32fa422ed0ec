import { plural } from '../../server/numbers';

/** For example `12 of 1,000 rows`. */
export function countOf(part: number, whole: number, noun: string): string {
  return `${part.toLocaleString('en')} of ${plural(whole, noun)}`;
}
