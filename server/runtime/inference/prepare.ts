import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { badInput, defined } from '../../errors';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { isExport } from '../checkpoint/config';
import { fingerprintOf } from '../checkpoint/fingerprint';

const DRAFT_PREFIX = 'draft-';
const ABANDONED_AFTER_MS = 60 * 60_000;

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
export function preparedStamp({ preparedFolder }: Checkpoint): number | undefined {
  return statSync(preparedFolder, { throwIfNoEntry: false })?.ctimeMs;
}

export function discardPrepared({ preparedFolder }: Checkpoint): void {
  rmSync(preparedFolder, { recursive: true, force: true });
}

/** Builds in a draft folder and renames it, so that no other process ever sees half a model. */
async function prepare(checkpoint: Checkpoint): Promise<void> {
  const { config, preparedFolder } = checkpoint;
  const versions = path.dirname(preparedFolder);
  mkdirSync(versions, { recursive: true });
  const draft = mkdtempSync(path.join(versions, DRAFT_PREFIX));
  try {
    if (isExport(config)) copyExport(checkpoint, draft);
    // Loaded here because most starts find the model prepared.
    else await (await import('./graphs')).writeGraphs(checkpoint, draft);
    if (fingerprintOf(checkpoint.files) !== checkpoint.fingerprint) {
      throw badInput(`${checkpoint.name} changed while it was being read. Try again once it is saved.`);
    }
    renameSync(draft, preparedFolder);
  } catch (error) {
    const anotherProcessWon = existsSync(preparedFolder);
    if (!anotherProcessWon) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  removeOutdated(versions, checkpoint);
}

function copyExport({ weights }: Checkpoint, folder: string): void {
  for (const file of weights)
    copyFileSync(file, path.join(folder, path.basename(file)), constants.COPYFILE_FICLONE);
}

/** Each retraining or upgrade would otherwise leave a copy of the model behind. */
function removeOutdated(versions: string, { preparedFolder, fingerprint }: Checkpoint): void {
  for (const name of readdirSync(versions)) {
    const folder = path.join(versions, name);
    try {
      // Another release of Flipword may be running on the same weights.
      const mayBeInUse =
        [DRAFT_PREFIX, fingerprint].some((prefix) => name.startsWith(prefix)) &&
        Date.now() - statSync(folder).mtimeMs < ABANDONED_AFTER_MS;
      if (folder !== preparedFolder && !mayBeInUse) rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a file that a running model has mapped. It goes next time.
    }
  }
}
