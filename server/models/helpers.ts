import type { HelperTask } from '../runtime/checkpoint/config';
import type { Location } from '../runtime/checkpoint/store';
import { MASKED_REPOSITORY } from './maskedModel';
import { SENTENCE_REPOSITORY } from './sentenceModel';
import { isExternal, type ModelSource } from './source';

/** What a CheckpointStore finds a checkpoint by. */
export type CheckpointAddress = readonly [location: Location, name: string, task?: HelperTask];

export const MASKED: CheckpointAddress = [{ repository: MASKED_REPOSITORY }, MASKED_REPOSITORY.id, 'fill'];
export const SENTENCES: CheckpointAddress = [
  { repository: SENTENCE_REPOSITORY },
  SENTENCE_REPOSITORY.id,
  'embed',
];

/** The checkpoint that a model runs on. A command or an endpoint has none. */
export function checkpointUnder(source: ModelSource): CheckpointAddress | undefined {
  if (isExternal(source)) return undefined;
  return source.kind === 'fit' ? SENTENCES : [source.location, source.name];
}
