import { filler, leadIn, link, politeness, trailingClause } from './additions';
import { name } from './names';
import {
  contraction,
  letterCase,
  misspelling,
  number,
  punctuation,
  quotes,
  shorthand,
  spelling,
} from './respellings';

/** Every edit but typos and substitutes that keeps a text's meaning. */
export const REWRITES = [
  contraction,
  spelling,
  letterCase,
  punctuation,
  quotes,
  number,
  misspelling,
  shorthand,
  filler,
  politeness,
  leadIn,
  trailingClause,
  link,
  name,
];
