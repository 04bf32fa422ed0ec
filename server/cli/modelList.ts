// What `fetch` and `doctor` say of a workspace's models.
import prettyBytes from 'pretty-bytes';
import { bytesOfFiles } from '../cache/entries';
import type { CheckpointStore } from '../runtime/checkpoint/store';
import { type Fault, faultOf, type Need } from '../workspace/inventory';
import { ExitStatus, printable } from './terminal';

const USES_SHOWN = 3;

export interface ModelState {
  model: string;
  state: 'on disk' | 'not downloaded' | 'external' | 'failed';
  /** Of its files, with those of an adapter's base. */
  bytes?: number;
  uses: string[];
  optional: boolean;
  problem?: Fault;
}

/** With `mayDownload` unset, the store is not asked for anything that it lacks. */
export async function stateOf(need: Need, store: CheckpointStore, mayDownload: boolean): Promise<ModelState> {
  const { name, checkpoint, uses, isOptional } = need;
  const described = (state: ModelState['state']) => ({ model: name, state, uses, optional: isOptional });
  if (!checkpoint) return described('external');
  if (!mayDownload && !store.isOnDisk(...checkpoint)) return described('not downloaded');
  try {
    const { files } = await store.open(...checkpoint);
    return { ...described('on disk'), bytes: bytesOfFiles(files) };
  } catch (error) {
    return { ...described('failed'), problem: faultOf(error) };
  }
}

export function describeState({ model, state, bytes, uses, optional }: ModelState): string {
  const more = uses.length > USES_SHOWN ? ` and ${uses.length - USES_SHOWN} more` : '';
  const status = [
    state === 'external' ? 'not called' : state,
    bytes === undefined ? [] : prettyBytes(bytes),
    optional ? 'optional' : [],
  ];
  return printable(
    `${model} (${status.flat().join(', ')}): for ${uses.slice(0, USES_SHOWN).join('; ')}${more}`,
  );
}

export function statusOf(faults: Fault[]): number {
  if (faults.some(({ fault }) => fault === 'input')) return ExitStatus.badInput;
  return faults.length > 0 ? ExitStatus.failure : ExitStatus.done;
}
