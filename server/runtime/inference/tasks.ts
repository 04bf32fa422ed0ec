import { defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { type FillQuery, type FillResult, GUESS_STEP } from '../fills';
import type { Precision } from '../graph/layers';
import type { Tokens } from '../tokenizer/tokenizer';
import { runExport } from './exports';
import { rowOf, runEncoder } from './stacks';

/** The logits of some token sequences, or of each of their tokens, one row after another. */
export async function classify(checkpoint: Checkpoint, precision: Precision, batch: Tokens[]) {
  if (!checkpoint.config.encoder) return runExport(checkpoint, batch);
  return defined((await runEncoder(checkpoint, precision, batch)).logits).data as Float32Array;
}

/** A unit vector for each token sequence, one after another. */
export async function embed(checkpoint: Checkpoint, batch: Tokens[]) {
  return defined((await runEncoder(checkpoint, 'int8', batch)).vectors).data as Float32Array;
}

export async function fill(checkpoint: Checkpoint, queries: FillQuery[]): Promise<FillResult[]> {
  const outputs = await runEncoder(
    checkpoint,
    'int8',
    queries,
    queries.map(({ picks }) => picks),
  );
  let rows = 0;
  return queries.map(({ ids, picks }) => {
    const first = rowOf(outputs.guesses, rows);
    const guesses = new Uint8ClampedArray(first.length);
    for (let id = 0; id < first.length; id++) guesses[id] = -(first[id] ?? 0) / GUESS_STEP;
    const readings = picks.map((position) => {
      const row = rows++;
      // A view would take its whole buffer across to the parent, so each is copied.
      return {
        middle: rowOf(outputs.middle, row).slice(),
        last: rowOf(outputs.last, row).slice(),
        fit: defined(rowOf(outputs.guesses, row)[defined(ids[position])]),
      };
    });
    return { readings, guesses };
  });
}
