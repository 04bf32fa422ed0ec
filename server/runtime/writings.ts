// What passes between a generative model and the inference process.

interface Query {
  prompt: number[];
}

export interface WeighQuery extends Query {
  /** Each holds all that the decoder reads after the prompt: any start tokens, the lead and the choice. */
  choices: number[][];
}

export interface WriteQuery extends Query {
  maxTokens: number;
}

export interface Written {
  /** Without the token that ended it. */
  ids: number[];
  isCut: boolean;
}

/** How many tokens two texts have in common from their start. */
export function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
