import { createRequire } from 'node:module';
import type * as Tokenizers from 'tokenizers';
import { FlipwordError, messageOf } from '../../errors';

export const REINSTALL_REMEDY = `Install Flipword again on this machine (${process.platform}-${process.arch}).`;

/** The library is loaded only here, so that a broken installation can still say what is wrong with it. */
export function nativeTokenizer(definition: object): Tokenizers.Tokenizer {
  let library: typeof Tokenizers;
  try {
    library = createRequire(__filename)('tokenizers') as typeof Tokenizers;
  } catch (error) {
    // What follows is advice about npm, which does not apply to a bundled copy.
    const [cause] = messageOf(error).split(/\n|\. /);
    throw new FlipwordError(
      'environment',
      `The tokenizer library does not load (${cause}). ${REINSTALL_REMEDY}`,
    );
  }
  return library.Tokenizer.fromString(JSON.stringify(definition));
}

/** The library has one pool for the whole process, and sizes it by this variable when it first encodes a batch. */
export function limitTokenizerThreads(threads: number): void {
  process.env.RAYON_NUM_THREADS = String(threads);
}
