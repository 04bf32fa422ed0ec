import type { Input } from '../classifier';

export const BATCH_SIZE = 32;
const SHOWN_CHARACTERS = 300;

/** The way to a model that runs outside Flipword. */
export interface Transport {
  batchSize: number;
  /** How many batches it takes at once. */
  lanes: number;
  givesLogits?: boolean;
  /** The model's answers, in whatever form it has. */
  send(inputs: readonly Input[]): Promise<unknown>;
  close(): void;
}

/** A text as a string, and a pair as a list of two. */
export function plainInput(input: Input): string | Input {
  return input.length === 1 ? (input[0] ?? '') : input;
}

/** Enough of what a model said to recognise it in a message. */
export function quoted(said: unknown): string {
  const text = (typeof said === 'string' ? said : JSON.stringify(said ?? null)).replace(/\s+/g, ' ').trim();
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}
