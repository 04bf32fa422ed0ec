import { readFile, writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import path from 'node:path';
import { storageKey } from '../installation';
import { median } from '../numbers';
import type { Checkpoint } from './checkpoint/checkpoint';
import type { Precision } from './graph/layers';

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
/** The median logit error beyond which int8 would mislead a search. */
const MAX_LOGIT_ERROR = 0.2;
/** A smaller difference is chance, and would make a tiny model's results differ from one machine to the next. */
const TIMING_NOISE_MS = 20;

export interface Trial {
  logits: Float32Array;
  milliseconds: number;
}

/** How a model is tried. */
export interface Probe {
  /** Sorts the sentences into runs. The first also loads the model, so it is not timed. */
  runsOf(sentences: string[]): string[][];
  logitsOf(precision: Precision, sentences: string[]): Promise<Iterable<number>>;
}

/** The precision to search in: measured when a model first loads on a kind of processor, then remembered. */
export async function searchPrecision(checkpoint: Checkpoint, probe: Probe): Promise<Precision> {
  const record = path.join(checkpoint.preparedFolder, `precision-${storageKey(cpus()[0]?.model)}.txt`);
  const remembered = async () => {
    const written = await readFile(record, 'utf8').catch(() => undefined);
    return written === 'int8' || written === 'fp32' ? written : undefined;
  };
  const known = await remembered();
  if (known) return known;

  const trial = async (precision: Precision): Promise<Trial> => {
    const logits: number[] = [];
    const times: number[] = [];
    for (const sentences of probe.runsOf(PROBES)) {
      const start = performance.now();
      logits.push(...(await probe.logitsOf(precision, sentences)));
      times.push(performance.now() - start);
    }
    return { logits: Float32Array.from(logits), milliseconds: Math.min(...times.slice(1)) };
  };
  const precision = betterPrecision(await trial('fp32'), await trial('int8'));
  // Processes that measured at the same time must agree, so the first to finish decides.
  const agreed = await remembered();
  if (agreed) return agreed;
  // A record that is missing or cut short is measured again next time.
  await writeFile(record, precision).catch(() => undefined);
  return precision;
}

export function betterPrecision(fp32: Trial, int8: Trial): Precision {
  const errors = Array.from(fp32.logits, (logit, index) => Math.abs(logit - (int8.logits[index] ?? NaN)));
  const isFaithful = errors.every(Number.isFinite) && median(errors) <= MAX_LOGIT_ERROR;
  return isFaithful && int8.milliseconds < fp32.milliseconds + TIMING_NOISE_MS ? 'int8' : 'fp32';
}
