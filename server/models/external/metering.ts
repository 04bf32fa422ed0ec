import { randomUUID } from 'node:crypto';
import { FlipwordError } from '../../errors';
import { hashOf } from '../../installation';
import { BatchQueue } from '../queue';
import type { ModelSettings } from '../settings';
import type { Transport } from './transport';

/** Without a version, the model may be replaced at any time. */
export const REMEMBERED_MS = 10 * 60_000;
const ANSWER_BYTES = 500;

/** The user's cap on queries would be passed. */
export class CapReached extends FlipwordError {}

/** How many texts a model has been sent. */
export interface Meter {
  sent: number;
}

/** The queue of a model that runs outside Flipword. It stops at the model's cap. */
export function meteredQueue<Input, Output extends object>(
  { name, settings }: { name: string; settings: ModelSettings },
  meter: Meter,
  { lanes, batchSize }: Pick<Transport, 'lanes' | 'batchSize'>,
  send: (inputs: Input[]) => Promise<Output[]>,
): BatchQueue<Input, Output> {
  const { version, maxQueries = Infinity } = settings;
  return new BatchQueue<Input, Output>(
    async (inputs) => {
      if (meter.sent + inputs.length > maxQueries) {
        const message = `${name} has been sent ${meter.sent} texts, and more would pass its cap of ${maxQueries}. Raise "maxQueries" or --max-queries, or work on fewer rows.`;
        throw new CapReached('environment', message);
      }
      meter.sent += inputs.length;
      return send(inputs);
    },
    ANSWER_BYTES,
    { lanes, requestSize: batchSize, rememberedMs: version ? undefined : REMEMBERED_MS },
  );
}

/** `identity` is all that the model's answers are known to depend on. */
export function storingOf(settings: ModelSettings, identity: unknown) {
  const { version } = settings;
  return {
    cacheKey: version ? hashOf([identity, settings]) : randomUUID(),
    deterministic: version !== undefined,
  };
}
