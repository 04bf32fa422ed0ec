import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { tally } from '../../cache/cap';
import { ABANDONED_AFTER_MS, draftOf, isDraft, removeAtomically } from '../../cache/drafts';
import { ageOf, bytesOfFiles, OWN_NAME, placesIn } from '../../cache/entries';
import { ifWritable, isLeased } from '../../cache/leases';
import { badInput, defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { isExport } from '../checkpoint/config';
import { fingerprintOf } from '../checkpoint/fingerprint';

/** The path of a checkpoint's ONNX graph of that name. They are all built on first use. */
export async function preparedGraph(checkpoint: Checkpoint, name: string): Promise<string> {
  const { config, weights, preparedFolder } = checkpoint;
  const exported = isExport(config) ? defined(weights.at(-1)) : undefined;
  // onnxruntime refuses data files that link out of the graph's folder, as those in the hub's cache do.
  if (exported && !weights.slice(0, -1).some((file) => lstatSync(file).isSymbolicLink())) return exported;

  const graph = path.join(preparedFolder, exported ? path.basename(exported) : `${name}.onnx`);
  if (!existsSync(graph)) await prepare(checkpoint);
  return graph;
}

/** Changes when the prepared copy is replaced. */
export function preparedStamp({ preparedFolder }: Checkpoint): string | undefined {
  const stats = statSync(preparedFolder, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

export function discardPrepared({ preparedFolder }: Checkpoint): void {
  ifWritable(() => {
    removeAtomically(preparedFolder);
  });
}

/** Builds in a draft folder and renames it, so that no other process ever sees half a model. */
async function prepare(checkpoint: Checkpoint): Promise<void> {
  const { config, preparedFolder } = checkpoint;
  const draft = draftOf(preparedFolder);
  mkdirSync(draft, { recursive: true });
  // If this process is killed, its draft must count towards the cap.
  tally(bytesOfFiles(checkpoint.weights));
  try {
    if (isExport(config)) copyExport(checkpoint, draft);
    // Loaded here because most starts find the model prepared.
    else await (await import('./graphs')).writeGraphs(checkpoint, draft);
    if (fingerprintOf(checkpoint.files) !== checkpoint.fingerprint) {
      throw badInput(`${checkpoint.name} changed while it was being read. Try again once it is saved.`);
    }
    renameSync(draft, preparedFolder);
    tally(bytesOfFiles(placesIn(preparedFolder)));
  } catch (error) {
    const anotherProcessWon = existsSync(preparedFolder);
    if (!anotherProcessWon) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  removeOutdated(checkpoint);
}

function copyExport({ weights }: Checkpoint, folder: string): void {
  for (const file of weights)
    copyFileSync(file, path.join(folder, path.basename(file)), constants.COPYFILE_FICLONE);
}

/** Each retraining or upgrade would otherwise leave a copy of the model behind. */
function removeOutdated({ preparedFolder, fingerprint }: Checkpoint): void {
  for (const folder of placesIn(path.dirname(preparedFolder), OWN_NAME)) {
    const isRecent = ageOf(folder) < ABANDONED_AFTER_MS;
    // Another release of Flipword may take turns with this one on the same weights.
    const isWanted = isDraft(folder)
      ? isRecent
      : isLeased(folder) || (isRecent && path.basename(folder).startsWith(fingerprint));
    if (folder !== preparedFolder && !isWanted)
      ifWritable(() => {
        removeAtomically(folder);
      });
  }
}
