// The published attacks, as TextAttack 0.3.11 has them. docs/published.md says where they differ.
import type { RecipeDefinition } from './definition';

export const PUBLISHED: Record<string, RecipeDefinition> = {
  pruthi: {
    summary: 'every inner-character edit of one word',
    citation: 'Pruthi, Dhingra and Lipton (2019), arXiv:1905.11268',
    transformations: [
      { part: 'transposition', at: 'inner' },
      { part: 'deletion', at: 'inner' },
      { part: 'insertion', at: 'inner' },
      'qwerty',
    ],
    constraints: [{ part: 'min-word-length', characters: 4 }, 'keep-stop-words'],
    search: 'beam',
    maxEdits: 1,
  },
  deepwordbug: {
    summary: 'random character edits to the most important words',
    citation: 'Gao, Lanchantin, Soffa and Qi (2018), arXiv:1801.04354',
    transformations: ['transposition', 'substitution', 'deletion', 'insertion'],
    constraints: ['keep-stop-words', { part: 'max-levenshtein', characters: 30 }],
    search: { part: 'importance', by: 'unknown' },
    searchWithoutScores: 'labels-alone',
  },
  pwws: {
    summary: "WordNet's synonyms, by saliency",
    citation: 'Ren, Deng, He and Che (2019), ACL P19-1103',
    transformations: ['wordnet'],
    constraints: ['keep-stop-words'],
    search: { part: 'importance', by: 'saliency' },
  },
  leap: {
    summary: "WordNet's synonyms, by an adaptive particle swarm",
    citation: 'Xiao et al. (2023), arXiv:2308.11284',
    transformations: ['wordnet'],
    constraints: ['keep-stop-words', { part: 'max-share', share: 0.16 }],
    search: { part: 'particle-swarm', form: 'leap' },
    editsPerWord: 20,
  },
  'input-reduction': {
    summary: 'the fewest words that get the same answer',
    citation: 'Feng et al. (2018), arXiv:1804.07781',
    goal: 'fewest-words',
    transformations: ['word-deletion'],
    search: { part: 'importance', by: 'delete' },
  },
};
