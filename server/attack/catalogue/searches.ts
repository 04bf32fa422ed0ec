import { z } from 'zod/mini';
import type { Search, Traits } from '../parts';
import { beam } from '../searches/beam';
import { byDeleting, byGradient, byImportance, bySaliency, byUnknown } from '../searches/byImportance';
import { byLabelsAlone } from '../searches/byLabelsAlone';
import { climbing } from '../searches/climbing';
import { everywhere } from '../searches/everywhere';
import { differentialEvolution } from '../searches/evolution';
import { genetic } from '../searches/genetic';
import { swarm } from '../searches/swarm';
import { entriesOf, whole, withDefault } from './entry';

export interface SearchPart extends Traits {
  search: Search;
  /** Whether it tries every single edit, and so needs no scores where one edit is the limit. */
  isExhaustive?: boolean;
}

const search = entriesOf<SearchPart>();

const RANKINGS = { delete: byDeleting, unknown: byUnknown, saliency: bySaliency, gradient: byGradient };

const size = (population: number, rounds: number) => ({
  population: withDefault(whole(4, 1000), population, 'How many variants it keeps.'),
  rounds: withDefault(whole(1, 1000), rounds, 'How often it renews them.'),
});

export const SEARCHES = {
  importance: search(
    "ranks the words once, then keeps each word's best edit if it helps",
    {
      by: withDefault(
        z.enum(['delete', 'unknown', 'saliency', 'gradient']),
        'unknown',
        'The score without a word, with [UNK] for it, that times the gain of its best edit, or its gradient.',
      ),
    },
    ({ by }) => ({
      search: byImportance(RANKINGS[by]),
      needs: by === 'gradient' ? ['gradients'] : ['scores'],
    }),
  ),
  climbing: search(
    "Flipword's own, for few queries: tries most where edits moved the model, on top of the best so far",
    {},
    () => ({ search: climbing, needs: ['scores'] }),
  ),
  beam: search(
    'tries every edit of every word, and goes on from the best; with a width of 1 it is greedy',
    { width: withDefault(whole(1, 1000), 1, 'How many variants it goes on from.') },
    ({ width }) => ({ search: beam(width), needs: ['scores'], isExhaustive: true }),
  ),
  genetic: search(
    'breeds and mutates variants',
    {
      ...size(60, 20),
      form: withDefault(
        z.enum(['alzantot', 'improved']),
        'alzantot',
        'The improved form starts with a member for each word, and crosses at one cut.',
      ),
    },
    (options) => ({ search: genetic(options), needs: ['scores', 'same-words'] }),
  ),
  'particle-swarm': search(
    "moves each variant towards its own best and the swarm's",
    {
      ...size(60, 20),
      form: withDefault(z.enum(['zang', 'leap']), 'zang', 'LEAP adapts the inertia, and mutates greedily.'),
    },
    (options) => ({ search: swarm(options), needs: ['scores', 'same-words'] }),
  ),
  'differential-evolution': search(
    'evolves the places and choices of a few edits',
    size(32, 10),
    (options) => ({
      search: differentialEvolution(options),
      needs: ['scores'],
    }),
  ),
  everywhere: search(
    'edits every word at random, without regard to the model',
    { draws: withDefault(whole(1, 1000), 1, 'How many such variants it tries.') },
    ({ draws }) => ({ search: everywhere(draws) }),
  ),
  'labels-alone': search('finds the words that matter without any scores', {}, () => ({
    search: byLabelsAlone,
  })),
};
