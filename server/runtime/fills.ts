// What passes between a masked language model and the inference process.

export const GUESS_STEP = 0.125;

export interface FillQuery {
  ids: number[];
  /** The positions to report on. */
  picks: number[];
}

/** What a masked language model makes of one position. */
export interface TokenReading {
  /** Its hidden states, halfway through the model and at the end. */
  middle: Float32Array;
  last: Float32Array;
  /** The log-probability of the token that is there. */
  fit: number;
}

export interface FillResult {
  readings: TokenReading[];
  /** The log-probability of every token at the first pick, negated and in steps of GUESS_STEP to keep it small. */
  guesses: Uint8ClampedArray;
}
