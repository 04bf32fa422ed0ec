import { LRUCache } from 'lru-cache';

/** Enough for about 2,700 tokens of SmolLM2-135M, or 1,800 of Llama-3.2-1B. */
const CACHE_BYTES = 128 * 2 ** 20;

/** A token, after the very tokens that came before it. Texts that start alike share their first steps. */
export interface Step {
  id: number;
  /** Set once the decoder has read it: its keys and values in every block, and its last hidden state. */
  state?: { memory: Float32Array; hidden: Float32Array };
}

/** The steps that were used last, as a tree. It outlives a batch, so an instruction is read only once. */
export class Prefixes {
  private readonly steps = new LRUCache<string, { step: Step; serial: number }>({ maxSize: CACHE_BYTES });
  private made = 0;

  /** `root` names all else that the steps depend on. */
  stepsOf(root: string, ids: number[], bytesEach: number): Step[] {
    let parent = root;
    const entries = ids.map((id) => {
      const key = `${parent} ${id}`;
      const entry = this.steps.peek(key) ?? { step: { id }, serial: this.made++ };
      parent = String(entry.serial);
      return { key, entry };
    });
    // Last first, so that a step is never dropped before those that follow it.
    for (const { key, entry } of entries.toReversed()) this.steps.set(key, entry, { size: bytesEach });
    return entries.map(({ entry }) => entry.step);
  }
}
