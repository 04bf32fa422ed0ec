import { badInput } from '../errors';
import { EVASION_KINDS } from './evasions';
import { REWRITES } from './rewrites';
import { distractor } from './rewrites/distractor';

export const SUBSTITUTE_KINDS = ['synonym', 'phrase'];

export const PARAPHRASE = 'paraphrase';
/** These change what a text says, if only a little. A model that writes is right to follow them. */
export const TELLING_KINDS = ['name', 'link', 'lead-in', 'trailing-clause', 'politeness'];

/** The kinds of edit in Flipword's own recipes, which users can switch off. */
export const KINDS = [
  'typo',
  ...SUBSTITUTE_KINDS,
  PARAPHRASE,
  ...REWRITES.map(({ kind }) => kind),
  ...EVASION_KINDS,
  distractor.kind,
];

export function checkKinds(kinds: readonly string[]): void {
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown !== undefined)
    throw badInput(`There is no kind of edit "${unknown}". Choose from: ${KINDS.join(', ')}.`);
}
