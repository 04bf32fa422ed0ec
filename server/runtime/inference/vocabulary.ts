// What a generative model expects after a step.
import path from 'node:path';
import { Tensor } from 'onnxruntime-node';
import { defined } from '../../errors';
import { dot } from '../../numbers';
import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Step } from './prefixes';
import { withPreparedFiles, withSession } from './sessions';
import { rowOf } from './stacks';
import { OUTPUT_BIAS_FILE, OUTPUT_TABLE_FILE, readWordVectors, WORD_TABLE_FILE } from './wordTable';

/** For each step, a score for every token of the vocabulary. */
export async function scoresAfter(
  checkpoint: Checkpoint,
  steps: Step[],
  kind: 'logits' | 'logProbabilities',
): Promise<Float32Array[]> {
  if (steps.length === 0) return [];
  const { width } = defined(checkpoint.config.writer).decoder;
  const states = new Float32Array(steps.length * width);
  steps.forEach(({ state }, row) => {
    states.set(defined(state).hidden, row * width);
  });
  const feeds = { hidden: new Tensor(states, [steps.length, width]) };
  const outputs = await withSession(checkpoint, 'vocabulary', (session) => session.run(feeds, [kind]));
  return steps.map((_, row) => rowOf(outputs[kind], row));
}

/** The logit of one token after each step, for which only that token's row of the output layer is read. */
export async function logitsOf(
  checkpoint: Checkpoint,
  pairs: { step: Step; next: number }[],
): Promise<number[]> {
  const { decoder, output } = defined(checkpoint.config.writer);
  const ids = pairs.map(({ next }) => next);
  const read = (file: string, width: number) =>
    withPreparedFiles(checkpoint, 'vocabulary', () =>
      readWordVectors(path.join(checkpoint.preparedFolder, file), ids, width),
    );
  const rows = await read(output.table ? OUTPUT_TABLE_FILE : WORD_TABLE_FILE, decoder.width);
  const biases = await read(OUTPUT_BIAS_FILE, 1);
  return pairs.map(
    ({ step }, pair) => dot(defined(step.state).hidden, rows, pair * decoder.width) + defined(biases[pair]),
  );
}
