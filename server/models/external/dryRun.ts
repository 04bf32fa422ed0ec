import { Random } from '../../text/random';
import { wordsOf } from '../../text/words';
import type { Gradients } from '../gradients';
import type { Subject } from '../model';
import { isExternal, type ModelSource } from '../source';
import { batchSizeOf } from './endpoint';
import { openExternalModel } from './externalModel';
import { BATCH_SIZE } from './transport';

/** Every word has a gradient. All that is proposed lies along it, since the constraints might pass any one. */
const LEVEL_GRADIENTS: Gradients = {
  of: (text) =>
    Promise.resolve(
      wordsOf(text).map(({ start, end }) => ({ start, end, vector: Float32Array.of(1), timesInput: 0 })),
    ),
  wordsAlong: (_, count, { among } = {}) =>
    Promise.resolve(among?.slice() ?? Array.from({ length: count }, (_, index) => `word${index}`)),
};

/**
 * A stand-in for the model, which counts what it is sent. Every edit moves it and none flips it, so that each
 * search goes on as long as it can.
 */
export async function openDryRun(source: ModelSource, subjects: readonly Subject[]) {
  const counts = { queries: 0, requests: 0 };
  const transport = {
    batchSize:
      source.kind === 'endpoint'
        ? batchSizeOf(source)
        : source.kind === 'chat'
          ? 1
          : (source.settings.batchSize ?? BATCH_SIZE),
    lanes: 1,
    close: () => undefined,
    send(inputs: readonly unknown[]) {
      counts.queries += inputs.length;
      counts.requests++;
      const leadOf = (input: unknown) =>
        new Random(0, JSON.stringify(input)).pick([0.1, 0.2, 0.4, 0.8, 1.6, 3.2]);
      return Promise.resolve(inputs.map((input) => [0, -leadOf(input)]));
    },
  };
  const model = await openExternalModel({ ...source, settings: {} }, transport, subjects, undefined);
  // A chat server is asked each unchanged row twice more.
  if (source.kind === 'chat') counts.queries = counts.requests += 2 * subjects.length;
  const gradients = isExternal(source) || source.kind === 'fit' ? undefined : LEVEL_GRADIENTS;
  return { model: Object.assign(model, { isStandIn: true, gradients }), counts };
}
