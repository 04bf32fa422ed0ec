import { readFile, writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import path from 'node:path';
import { storageKey } from '../installation';
import { median } from '../numbers';
import type { Checkpoint } from './checkpoint/checkpoint';
import type { Precision } from './graph/layers';
import type { InferenceProcess } from './inferenceProcess';
import type { Tokenizer } from './tokenizer/tokenizer';

const PROBES = [
  'The parcel came two days late, and the box had been opened.',
  'What a lovely evening: warm bread, kind staff and no rush at all.',
  'Shares in the carmaker fell after it cut its forecast for the year.',
  'Can you move fifty dollars from savings to my current account?',
  'It is neither as bad as I feared nor as good as I was told.',
  'The visitors scored twice in the last five minutes to draw level.',
  'Researchers found traces of water ice near the south pole.',
  'thx but this app keeps crashng evry time i log in, pls fix',
];
const TIMING_RUNS = 3;
/** The median logit error beyond which int8 would mislead a search. */
const MAX_LOGIT_ERROR = 0.2;

export interface Trial {
  logits: Float32Array;
  milliseconds: number;
}

/** The precision to search in: measured when a model first loads on a kind of processor, then remembered. */
export async function searchPrecision(
  checkpoint: Checkpoint,
  tokenizer: Tokenizer,
  inference: InferenceProcess,
): Promise<Precision> {
  const record = path.join(checkpoint.preparedFolder, `precision-${storageKey(cpus()[0]?.model)}.txt`);
  const remembered = await readFile(record, 'utf8').catch(() => undefined);
  if (remembered === 'int8' || remembered === 'fp32') return remembered;

  const batch = await tokenizer.encode(PROBES.map((text) => [text]));
  const trial = async (precision: Precision): Promise<Trial> => {
    // The first run also loads the model, so it is not timed.
    const logits = await inference.classify(checkpoint, precision, batch);
    let milliseconds = Infinity;
    for (let run = 0; run < TIMING_RUNS; run++) {
      const start = performance.now();
      await inference.classify(checkpoint, precision, batch);
      milliseconds = Math.min(milliseconds, performance.now() - start);
    }
    return { logits, milliseconds };
  };
  const precision = betterPrecision(await trial('fp32'), await trial('int8'));
  // If it cannot be remembered, it is measured again next time.
  await writeFile(record, precision).catch(() => undefined);
  return precision;
}

export function betterPrecision(fp32: Trial, int8: Trial): Precision {
  const errors = Array.from(fp32.logits, (logit, index) => Math.abs(logit - (int8.logits[index] ?? NaN)));
  const isFaithful = errors.every(Number.isFinite) && median(errors) <= MAX_LOGIT_ERROR;
  return isFaithful && int8.milliseconds < fp32.milliseconds ? 'int8' : 'fp32';
}
