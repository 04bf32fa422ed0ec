import type { Example } from '../documents/dataSet';
import { storageKey } from '../installation';
import type { Model } from '../models/model';
import { stored } from '../store';

/** What a model gave for `question`, from disk where the model always gives the same and the user allows it. */
export function storedFor<T>(
  { cacheKey, deterministic }: Model,
  { cache }: { cache?: boolean },
  question: unknown,
  compute: () => Promise<T>,
  stillHolds?: (value: T) => boolean,
): Promise<T> {
  if (cache === false || !deterministic) return compute();
  return stored('results', storageKey(cacheKey, question), compute, stillHolds);
}

/** All of a row that a result depends on, besides its label. */
export function subjectKey({ text, field, pair, fields, entities, partOf }: Example): string {
  return JSON.stringify([text, field, pair, fields, entities, partOf]);
}
