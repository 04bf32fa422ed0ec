import { z } from 'zod/mini';
import { fewestWords, flip, probabilityBelow, textGoal, worstScore } from '../aims';
import type { Aim } from '../parts';
import { entriesOf, whole, withDefault } from './entry';

const goal = entriesOf<Aim>();

export const GOALS = {
  flip: goal("the answer changes, as the model's settings define that", {}, () => flip),
  'worst-score': goal(
    'the worst score that the search can find, whether or not it flips',
    {},
    () => worstScore,
  ),
  'probability-below': goal(
    "the answer's probability falls below a bar",
    { bar: withDefault(z.number().check(z.gt(0), z.lt(1)), 0.7, 'The probability to get below.') },
    ({ bar }) => probabilityBelow(bar),
  ),
  'fewest-words': goal(
    'the shortest text that gets the same answer',
    { least: withDefault(whole(1, 1000), 1, 'The fewest words to leave.') },
    ({ least }) => fewestWords(least),
  ),
  'low-bleu': goal('what the model writes loses its BLEU against the original output', {}, () =>
    textGoal('bleu'),
  ),
  'no-overlap': goal('no word of what the model writes stays', {}, () => textGoal('no-overlap')),
};
