import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { badInput } from '../../errors';
import { hashOf } from '../../installation';
import { type Checkpoint, fingerprintOf } from '../checkpoint/checkpoint';
import { WEIGHTS_FILE } from '../checkpoint/config';
import { SafetensorsFile } from '../checkpoint/safetensors';
import { Layers, type Precision } from '../graph/layers';
import { buildGraph, TASKS } from '../graph/tasks';
import { WeightFile } from '../graph/weightFile';
import { WORD_TABLE_FILE } from './wordTable';

const DRAFT_PREFIX = 'draft-';
const ABANDONED_AFTER_MS = 60 * 60_000;

/** The path of a checkpoint's ONNX graph, which is built on first use. */
export function preparedGraph(checkpoint: Checkpoint, precision: Precision): string {
  const graph = path.join(checkpoint.preparedFolder, `${precision}.onnx`);
  if (!existsSync(graph)) prepare(checkpoint);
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
function prepare(checkpoint: Checkpoint): void {
  const { folder, config, preparedFolder } = checkpoint;
  const tensors = new SafetensorsFile(path.join(folder, WEIGHTS_FILE));
  const versions = path.dirname(preparedFolder);
  mkdirSync(versions, { recursive: true });
  const draft = mkdtempSync(path.join(versions, DRAFT_PREFIX));
  try {
    const words = tensors.read(`${config.architecture.embeddings}.word_embeddings.weight`);
    writeFileSync(path.join(draft, WORD_TABLE_FILE), words.values);
    const weights = new WeightFile(draft);
    for (const precision of TASKS[config.task].precisions) {
      const graph = buildGraph(new Layers(tensors, weights, precision), config);
      writeFileSync(path.join(draft, `${precision}.onnx`), graph);
    }
    if (fingerprintOf(folder) !== checkpoint.fingerprint) {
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

/** Each retraining or upgrade would otherwise leave a copy of the model behind. */
function removeOutdated(versions: string, { preparedFolder, fingerprint }: Checkpoint): void {
  for (const name of readdirSync(versions)) {
    const folder = path.join(versions, name);
    try {
      // Another release of Flipword may be running on the same weights.
      const mayBeInUse =
        [DRAFT_PREFIX, hashOf(fingerprint)].some((prefix) => name.startsWith(prefix)) &&
        Date.now() - statSync(folder).mtimeMs < ABANDONED_AFTER_MS;
      if (folder !== preparedFolder && !mayBeInUse) rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a file that a running model has mapped. It goes next time.
    }
  }
}
