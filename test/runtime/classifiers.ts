import { afterAll, expect } from 'vitest';
import { openClassifier } from '../../server/models/classifier';
import { CheckpointStore } from '../../server/runtime/checkpoint/store';
import { InferenceProcess } from '../../server/runtime/inferenceProcess';
import pytorch from '../fixtures/pytorch.json';
import { tinyModel } from '../support/files';

/** A store and an inference process for one test file. */
export function useClassifiers() {
  const store = new CheckpointStore((download) => download.run(() => undefined));
  const inference = new InferenceProcess(
    () => undefined,
    () => 60_000,
  );
  afterAll(() => inference.stop());
  const checkpoint = (source) =>
    store.open(typeof source === 'string' ? { folder: source } : source, 'the model');
  const open = async (source, options) => openClassifier(await checkpoint(source), inference, options);
  return { store, inference, checkpoint, open };
}

export const fromHub = (id) => ({ repository: { id, revision: 'main' } });
export const fixtureOrHub = (name) => (name.includes('/') ? fromHub(name) : tinyModel(name));

/** The largest difference in a logit, over every text and pair of the references. */
export async function errorAgainst(expected, classifier) {
  const rows = await classifier.logits(pytorch.inputs);
  expect(rows.map((row) => row.length)).toEqual(expected.map((row) => row.length));
  return Math.max(
    ...rows.flatMap((row, input) => row.map((logit, label) => Math.abs(logit - expected[input][label]))),
  );
}

export async function expectLogits(expected, classifier, tolerance = 1e-4) {
  expectNear([await errorAgainst(expected, classifier)], [0], tolerance);
}

export async function expectRefusal(attempt, message) {
  await expect(attempt).rejects.toMatchObject({ fault: 'input', message: expect.stringContaining(message) });
}

export function expectNear(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  const error = Math.max(...actual.map((value, index) => Math.abs(value - expected[index])));
  if (process.env.SHOW_ERRORS) console.log(expect.getState().currentTestName, error.toExponential(1));
  expect(error).toBeLessThan(tolerance);
}
