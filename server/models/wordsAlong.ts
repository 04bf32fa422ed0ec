import { lazy } from '../collections';
import { defined } from '../errors';
import { mean } from '../numbers';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { loadTokenizer } from '../runtime/tokenizer/load';
import type { Gradients } from './gradients';
import type { Scheduling } from './model';
import { BatchQueue } from './queue';

/** Many tokens are only parts of words, so this many times more are fetched than are wanted. */
const SURPLUS = 16;
/** Before a word, this makes its tokens those that it has inside a sentence. */
const LEAD = 'a';

/** Searches a checkpoint's word table. Nothing is loaded until it is asked. */
export function wordSearch(checkpoint: Checkpoint, inference: InferenceProcess): Gradients['wordsAlong'] {
  const tokenizer = lazy(() => loadTokenizer(checkpoint).native);
  const encode = async (text: string) =>
    (await tokenizer().encode(text, null, { addSpecialTokens: false })).getIds();
  const idsOf = async (word: string) => (await encode(`${LEAD} ${word}`)).slice((await encode(LEAD)).length);
  const queue = new BatchQueue<{ direction: Float32Array; count: number }, number[]>(
    (queries) =>
      inference.furthestTokens(
        checkpoint,
        queries.map(({ direction }) => direction),
        defined(queries[0]).count,
      ),
    (ids) => 8 * ids.length,
    { lanes: inference.lanes },
  );

  async function ofVocabulary(direction: Float32Array, wanted: number, scheduling: Scheduling) {
    const words: string[] = [];
    for (let seen = 0; words.length < wanted;) {
      const count = SURPLUS * Math.max(wanted, seen);
      const job = {
        input: { direction, count },
        key: `${count} ${direction.join()}`,
        group: String(count),
        tokens: 1,
      };
      const ids = defined((await queue.run([job], scheduling))[0]);
      for (const id of ids.slice(seen)) {
        const word = (await tokenizer().decode([id], true)).trim();
        if (/^\p{L}[\p{L}\p{M}]*$/u.test(word) && (await idsOf(word)).join() === String(id)) words.push(word);
        if (words.length === wanted) break;
      }
      if (ids.length < count) break;
      seen = count;
    }
    return words;
  }

  return async (direction, count, { among, ...scheduling } = {}) => {
    if (!among) return ofVocabulary(direction, count, scheduling);
    const pieces = await Promise.all(among.map(idsOf));
    scheduling.signal?.throwIfAborted();
    const products = await inference.tokenProducts(checkpoint, direction, pieces.flat());
    // A word of several tokens lies at their mean.
    return among
      .map((word, index) => ({ word, reach: mean(products.splice(0, pieces[index]?.length)) || 0 }))
      .sort((a, b) => b.reach - a.reach)
      .slice(0, count)
      .map(({ word }) => word);
  };
}
