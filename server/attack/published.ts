// The published attacks, as TextAttack 0.3.11 has them. docs/published.md says where they differ.
import type { RecipeDefinition } from './definition';
import { FLUENCY_LIMITS, SENTENCE_LIMITS, THOUGHT_DISTANCE, WORD_COSINES } from './parts/calibration';
import type { NoiseKind } from './parts/characters';

/** The papers' squared distance of 0.5 between two words. */
const NEAR_WORD = { part: 'word-similarity', cosine: WORD_COSINES[0.75] } as const;
const A_FIFTH = { part: 'max-share', share: 0.2 } as const;

function noisy(kind: NoiseKind, summary: string): RecipeDefinition {
  return {
    summary,
    citation: 'Belinkov and Bisk (2018), arXiv:1711.02173',
    transformations: [{ part: 'noise', kind }],
    search: 'everywhere',
  };
}

export const PUBLISHED = {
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
  textfooler: {
    summary: 'neighbouring words of the same part of speech, most important word first',
    citation: 'Jin, Jin, Zhou and Szolovits (2020), arXiv:1907.11932',
    transformations: [{ part: 'neighbour', count: 50 }],
    constraints: [
      'keep-stop-words',
      { part: 'word-similarity', cosine: WORD_COSINES[0.5] },
      'part-of-speech',
      { part: 'sentence-similarity', ...SENTENCE_LIMITS.textfooler },
    ],
    search: { part: 'importance', by: 'delete' },
  },
  textbugger: {
    summary: 'character edits and neighbouring words, most important word first',
    citation: 'Li, Ji, Du, Li and Wang (2019), arXiv:1812.05271',
    transformations: [
      'space',
      { part: 'deletion', at: 'random-inner' },
      { part: 'transposition', at: 'random-inner' },
      'look-alike',
      { part: 'neighbour', count: 5 },
    ],
    constraints: ['keep-stop-words', { part: 'sentence-similarity', ...SENTENCE_LIMITS.textbugger }],
    search: { part: 'importance', by: 'delete' },
  },
  bae: {
    summary: "a masked language model's words, most important word first",
    citation: 'Garg and Ramakrishnan (2020), arXiv:2004.01970',
    transformations: [{ part: 'masked-swap', count: 50 }],
    constraints: [
      'keep-stop-words',
      'part-of-speech',
      { part: 'sentence-similarity', ...SENTENCE_LIMITS.bae },
    ],
    search: { part: 'importance', by: 'delete' },
  },
  'bert-attack': {
    summary: 'the words of a language model that sees the original one',
    citation: 'Li, Ma, Guo, Xue and Qiu (2020), arXiv:2004.09984',
    transformations: [{ part: 'masked-swap', count: 8, isMasked: false }],
    constraints: [
      'keep-stop-words',
      { part: 'max-share', share: 0.4 },
      { part: 'sentence-similarity', ...SENTENCE_LIMITS['bert-attack'] },
    ],
    search: { part: 'importance', by: 'unknown' },
  },
  clare: {
    summary: 'words swapped, inserted and merged by a masked language model',
    citation: 'Li et al. (2021), arXiv:2009.07502',
    transformations: [
      { part: 'masked-swap', count: 50, minProbability: 0.0005 },
      { part: 'masked-insertion', count: 50 },
      { part: 'masked-merge', count: 50, minProbability: 0.005 },
    ],
    constraints: [
      { part: 'keep-stop-words', isSwapsOnly: true },
      { part: 'sentence-similarity', ...SENTENCE_LIMITS.clare },
    ],
    search: 'beam',
  },
  a2t: {
    summary: 'close neighbours of the words with the largest gradients',
    citation: 'Yoo and Qi (2021), arXiv:2109.00544',
    transformations: [{ part: 'neighbour', count: 20 }],
    constraints: [
      'keep-stop-words',
      { part: 'max-share', share: 0.1, atLeast: 4 },
      { part: 'word-similarity', cosine: WORD_COSINES[0.8] },
      { part: 'part-of-speech', isStrict: true },
      { part: 'sentence-similarity', ...SENTENCE_LIMITS.a2t },
    ],
    search: { part: 'importance', by: 'gradient' },
  },
  alzantot: {
    summary: 'the neighbouring words that read best, by a genetic search',
    citation: 'Alzantot et al. (2018), arXiv:1804.07998',
    transformations: [{ part: 'neighbour', count: 8, mostFluent: 4 }],
    constraints: ['keep-stop-words', A_FIFTH, NEAR_WORD],
    search: { part: 'genetic', rounds: 20 },
  },
  'faster-alzantot': {
    summary: 'fluent neighbouring words, by a longer genetic search',
    citation: 'Jia, Raghunathan, Göksel and Liang (2019), arXiv:1909.00986',
    transformations: [{ part: 'neighbour', count: 8 }],
    constraints: [
      'keep-stop-words',
      A_FIFTH,
      NEAR_WORD,
      { part: 'fluency', ...FLUENCY_LIMITS['faster-alzantot'] },
    ],
    search: { part: 'genetic', rounds: 40 },
  },
  iga: {
    summary: 'neighbouring words, by a genetic search that may edit a word again',
    citation: 'Wang, Jin and He (2019), arXiv:1909.06723',
    transformations: [{ part: 'neighbour', count: 50 }],
    constraints: ['keep-stop-words', A_FIFTH, NEAR_WORD],
    search: { part: 'genetic', form: 'improved' },
    editsPerWord: 5,
  },
  pso: {
    summary: 'words of related senses, by a particle swarm',
    citation: 'Zang et al. (2020), ACL 2020.acl-main.540',
    transformations: ['related-word'],
    constraints: ['keep-stop-words'],
    search: 'particle-swarm',
  },
  kuleshov: {
    summary: "neighbouring words, until the answer's probability is below 0.7",
    citation: 'Kuleshov, Thakoor, Lau and Ermon (2018), OpenReview r1QZ3zbAZ',
    goal: { part: 'probability-below', bar: 0.7 },
    transformations: [{ part: 'neighbour', count: 15 }],
    constraints: [
      'keep-stop-words',
      { part: 'max-share', share: 0.5 },
      { part: 'thought-distance', squared: THOUGHT_DISTANCE },
      { part: 'fluency', ...FLUENCY_LIMITS.kuleshov },
    ],
    search: 'beam',
  },
  hotflip: {
    summary: 'up to two close neighbours, chosen by the gradient',
    citation: 'Ebrahimi, Rao, Lowd and Dou (2018), arXiv:1712.06751',
    transformations: [{ part: 'gradient-swap', count: 1, neighbours: 5 }],
    constraints: [
      'keep-stop-words',
      { part: 'word-similarity', cosine: WORD_COSINES[0.8] },
      'part-of-speech',
    ],
    search: { part: 'beam', width: 10 },
    maxEdits: 2,
  },
  checklist: {
    summary: 'contractions, and other names, numbers and places',
    citation: 'Ribeiro, Wu, Guestrin and Singh (2020), arXiv:2005.04118',
    transformations: ['expansion', 'contraction', 'name', 'other-number', 'place'],
    search: 'beam',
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
  'bad-characters': {
    summary: 'one letter for its look-alike, by differential evolution',
    citation: 'Boucher, Shumailov, Anderson and Papernot (2022), arXiv:2106.09898',
    transformations: ['look-alike'],
    search: 'differential-evolution',
    maxEdits: 1,
  },
  morpheus: {
    summary: 'other inflections, to lower the BLEU of a model that writes',
    citation: 'Tan, Joty, Kan and Socher (2020), ACL 2020.acl-main.263',
    goal: 'low-bleu',
    transformations: ['inflection'],
    constraints: ['keep-stop-words'],
    search: 'beam',
  },
  seq2sick: {
    summary: 'neighbouring words, until no word that the model writes stays',
    citation: 'Cheng, Yi, Chen, Zhang and Hsieh (2020), arXiv:1803.01128',
    goal: 'no-overlap',
    transformations: [{ part: 'neighbour', count: 50 }],
    constraints: ['keep-stop-words', { part: 'max-levenshtein', characters: 30 }],
    search: { part: 'importance', by: 'unknown' },
  },
  'noise-swap': noisy('swap', 'two inner letters of every word change places'),
  'noise-middle': noisy('middle', 'the inner letters of every word are shuffled'),
  'noise-random': noisy('random', 'all letters of every word are shuffled'),
  'noise-key': noisy('key', 'a letter of every word becomes a near key'),
  'noise-natural': noisy('natural', 'every word that has a common misspelling gets one'),
} satisfies Record<string, RecipeDefinition>;
