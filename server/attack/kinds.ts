import { badInput } from '../errors';
import { EVASION_KINDS } from './evasions';
import { REWRITES } from './rewrites';

export const SUBSTITUTE_KINDS = ['synonym', 'phrase'];

/** The kinds of edit in Flipword's own recipes, which users can switch off. */
export const KINDS = ['typo', ...SUBSTITUTE_KINDS, ...REWRITES.map(({ kind }) => kind), ...EVASION_KINDS];

export function checkKinds(kinds: readonly string[]): void {
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined)
    throw badInput(`There is no kind of edit "${unknown}". Choose from: ${KINDS.join(', ')}.`);
}
