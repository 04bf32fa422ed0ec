import { readdirSync } from 'node:fs';
import path from 'node:path';
import { isDataFile } from '../../documents/dataSet';
import { badInput, defined } from '../../errors';
import { cacheFolder, hashOf, storageKey } from '../../installation';
import type { Repository } from '../hub/cache';
import type { WeightSource } from '../weights/weights';
import { isExport, labelCountOf, type ModelConfig, modelConfigOf, type SavedConfig } from './config';
import { CONFIG_FILE } from './files';
import { fingerprintOf } from './fingerprint';
import type { AdapterLayout, ModelLayout } from './layout';

export type Location = { folder: string } | { repository: Repository };

/** A model on disk, as it stood when it was opened. Plain data: it crosses to the inference process. */
export interface Checkpoint extends WeightSource {
  config: ModelConfig;
  tokenizerFolder: string;
  /** The paths of all that it is made of. */
  files: string[];
  /** Changes when any of those files does. */
  fingerprint: string;
  /** Where its ONNX graphs and their weights are kept. */
  preparedFolder: string;
}

export type Placed<Layout> = Layout & { folder: string };

export interface Parts {
  model: Placed<ModelLayout>;
  lora?: Placed<AdapterLayout>;
}

export function diverged(modelName: string) {
  return badInput(
    `${modelName} gives scores that are not numbers. Its training may have diverged: use an earlier checkpoint.`,
  );
}

export function pathsOf({ model, lora }: Parts): string[] {
  const listed = [model, ...(lora ? [lora] : [])].flatMap(({ folder, files }) => inside(folder, files));
  return isExport(model) ? [...new Set([...listed, ...besideGraph(defined(listed.at(-1)))])] : listed;
}

/** A graph may keep its weights in any file next to it. */
function besideGraph(graph: string): string[] {
  const entries = readdirSync(path.dirname(graph), { withFileTypes: true });
  const names = entries
    .filter((entry) => !entry.isDirectory() && !isDataFile(entry.name))
    .map(({ name }) => name);
  return inside(path.dirname(graph), names.sort());
}

export async function checkpointOf(parts: Parts, name: string): Promise<Checkpoint> {
  const { model, lora } = parts;
  const files = pathsOf(parts);
  const fingerprint = fingerprintOf(files);
  const source: WeightSource = {
    name,
    weights: inside(model.folder, model.weights),
    adapter: lora && { config: lora.adapter, file: defined(inside(lora.folder, lora.weights)[0]) },
  };
  const saved = lora ? await adaptedConfig(source, model, lora.saved) : model.saved;
  return {
    ...source,
    config: modelConfigOf(saved, model, name, model.task),
    tokenizerFolder: lora?.hasTokenizer ? lora.folder : model.folder,
    files,
    fingerprint,
    preparedFolder: path.join(
      cacheFolder('models'),
      hashOf((lora ?? model).folder),
      `${fingerprint}-${storageKey()}`,
    ),
  };
}

/** PEFT saves no labels. They come from a config.json beside the adapter, or the base's if those fit the head. */
async function adaptedConfig(
  source: WeightSource,
  base: ModelLayout,
  own?: SavedConfig,
): Promise<SavedConfig> {
  // Loaded here because other models' weights are read only in the inference process.
  const { openWeights } = await import('../weights/weights');
  const { names } = defined(base.encoder);
  const [outputs] = (await openWeights(source, names)).get(`${names.head.output}.weight`).shape;
  const ownCount = own && labelCountOf(own);
  if (ownCount && ownCount !== outputs) {
    throw badInput(
      `${source.name} gives ${outputs ?? 0} scores, but its ${CONFIG_FILE} names ${ownCount} labels. Correct id2label there.`,
    );
  }
  const inherited = (labelCountOf(base.saved) ?? 2) === outputs ? base.saved : undefined;
  return {
    ...base.saved,
    num_labels: outputs,
    id2label: own?.id2label ?? inherited?.id2label,
    problem_type: (own ?? inherited)?.problem_type,
  };
}

function inside(folder: string, names: string[]): string[] {
  return names.map((name) => path.join(folder, name));
}
