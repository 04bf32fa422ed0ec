// The papers' thresholds, on the scales of Flipword's own word vectors, sentence model and masked model.
import type { SentenceLimit } from './meaning';

/** For `minWordSimilarity`, by the paper's cosine on counter-fitted PARAGRAM vectors. */
export const WORD_COSINES = {
  /** Not measured. It passes 39 of a word's 50 nearest. */
  0.5: 0.5,
  /** A squared distance of 0.5. There 5.3 of a word's 8 nearest pass, on 300 words of SST-2, and as many pass here. */
  0.75: 0.73,
  /** Not measured, but the two scales nearly agree just below it. */
  0.8: 0.8,
} as const;

/**
 * For `minSentenceSimilarity`. Morris et al. (2020) give the Universal Sentence Encoder's cosine for 72 of TextFooler's
 * outputs. A measured value here refuses as many of them as the paper's does. The two models correlate at 0.70.
 */
export const SENTENCE_LIMITS = {
  /** For 0.8776, an angular similarity of 0.8408. */
  textfooler: { cosine: 0.865, window: 15, isPerEdit: true },
  /**
   * For 0.809, an angular similarity of 0.8. Swapped words would give 0.8, but this model shatters a mistyped word into
   * pieces, and 0.8 refuses one typo in the key word of a short sentence. So it is chosen, not measured.
   */
  textbugger: { cosine: 0.6 },
  /** For 0.9363. */
  bae: { cosine: 0.937, window: 15 },
  /** For 0.7. Only four outputs lie below that, so it is rough. */
  clare: { cosine: 0.53, window: 15 },
  /** The paper's own, which is below every output. */
  'bert-attack': { cosine: 0.2 },
  /** The paper's own, on another sentence model for which there are no figures. */
  a2t: { cosine: 0.9 },
} satisfies Record<string, SentenceLimit>;

/** For `maxFluencyDrop`, in natural logarithms. The masked model reads both sides of a word, so its drops are larger. */
export const FLUENCY_LIMITS = {
  /** The paper's own. Its language model was not measured. */
  'faster-alzantot': { drop: 5, window: 6 },
  /** For 2 on GPT-2's first token. Each passes 34% of 444 published swaps (Yoo et al., 2020). They correlate at 0.5. */
  kuleshov: { drop: 4 },
};

/** For `maxThoughtDistance`. It is the paper's own, since both tables hold unit vectors. */
export const THOUGHT_DISTANCE = 0.2;
