// Which of a folder's or a repository's files make up the model.
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { type Listing, requireFiles } from '../hub/listing';
import { missingTokenizer, tokenizerFiles } from '../tokenizer/files';
import { type AdapterConfig, readAdapterConfig } from './adapterConfig';
import { architectures } from './architectures';
import {
  configSchema,
  type HelperTask,
  type SavedConfig,
  type Structure,
  structureOf,
  type Task,
  taskOf,
} from './config';
import {
  ADAPTER_CONFIG_FILE,
  ADAPTER_WEIGHT_FILES,
  CONFIG_FILE,
  EXPORT_FILES,
  GENERATION_FILE,
  INDEX_SUFFIX,
  WEIGHT_FILES,
} from './files';

interface Files {
  /** Every file that is needed, in the order to download them. */
  files: string[];
  /** Those that hold tensors. Of an ONNX export, the graph is the last. */
  weights: string[];
  hasTokenizer: boolean;
}

export interface ModelLayout extends Files, Structure {
  saved: SavedConfig;
  task: Task;
}

export interface AdapterLayout extends Files {
  adapter: AdapterConfig;
  /** A config.json beside an adapter names its labels. */
  saved: SavedConfig | undefined;
}

// A shard's name becomes a path in the cache, so it must not lead elsewhere.
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().check(z.regex(/^\w[\w.-]*$/))) });

export function layoutOf(listing: Listing, name: string, helper?: HelperTask): ModelLayout | AdapterLayout {
  const configs = listing.present([ADAPTER_CONFIG_FILE, CONFIG_FILE]);
  if (configs.includes(ADAPTER_CONFIG_FILE)) {
    const weights = listing.present(ADAPTER_WEIGHT_FILES).slice(0, 1);
    const saved = configs.includes(CONFIG_FILE) ? listing.json(CONFIG_FILE, configSchema) : undefined;
    if (weights.length > 0)
      return { adapter: readAdapterConfig(listing, name), saved, ...filesOf(listing, configs, weights) };
    // A merged model may have kept its adapter's config.
    if (!saved)
      throw badInput(`${name} has no ${ADAPTER_WEIGHT_FILES.join(' or ')}. Save the adapter again.`);
  }

  const saved = readConfig(listing);
  const task = helper ?? taskOf(saved, name);
  const structure = buildableStructure(saved, name, task);
  const trained = structure && trainedFiles(listing);
  const layout = trained ?? (task === 'classify' ? exportedFiles(listing) : undefined);
  if (!layout) {
    // An architecture that cannot be built is the first thing to report.
    structureOf(saved, name, task);
    throw missingWeights(name);
  }
  if (!layout.hasTokenizer)
    throw missingTokenizer(listing.place, architectures.get(saved.model_type)?.vocabulary);
  return { ...layout, saved, task, ...(trained && structure) };
}

/** An adapter's base needs no head, but its weights must be ones that the runtime can add to. */
export function baseLayoutOf(listing: Listing, adapterName: string): ModelLayout {
  const name = `The base of ${adapterName}`;
  const saved = readConfig(listing);
  const structure = structureOf(saved, name, 'classify');
  const files = trainedFiles(listing);
  if (!files) throw missingWeights(name);
  return { ...files, saved, task: 'classify', ...structure };
}

/** The files that a model most likely needs, judged by their names alone. */
export function likelyFiles(listing: Listing): string[] {
  const configs = listing.present([ADAPTER_CONFIG_FILE, CONFIG_FILE]);
  const adapterFiles = configs.includes(ADAPTER_CONFIG_FILE) ? ADAPTER_WEIGHT_FILES : [];
  const [trained] = listing.present([...adapterFiles, ...WEIGHT_FILES]);
  const weights = trained ? [trained] : exportFiles(listing);
  if (weights.length === 0) throw missingWeights(listing.place);
  return filesOf(listing, configs, weights).files;
}

function readConfig(listing: Listing): SavedConfig {
  if (listing.present([CONFIG_FILE]).length > 0) return listing.json(CONFIG_FILE, configSchema);
  throw badInput(
    `${listing.place} has no ${CONFIG_FILE}. Name the folder that save_pretrained wrote the model to.`,
  );
}

function buildableStructure(saved: SavedConfig, name: string, task: Task): Structure | undefined {
  try {
    return structureOf(saved, name, task);
  } catch {
    return undefined;
  }
}

function trainedFiles(listing: Listing): Files | undefined {
  const [file] = listing.present(WEIGHT_FILES);
  if (!file) return undefined;
  if (!file.endsWith(INDEX_SUFFIX)) return filesOf(listing, [CONFIG_FILE], [file]);

  const shards = [...new Set(Object.values(listing.json(file, indexSchema).weight_map))];
  requireFiles(listing, shards);
  return filesOf(listing, [CONFIG_FILE, file], shards);
}

function exportedFiles(listing: Listing): Files | undefined {
  const weights = exportFiles(listing);
  return weights.length > 0 ? filesOf(listing, [CONFIG_FILE], weights) : undefined;
}

function exportFiles(listing: Listing): string[] {
  const [graph] = listing.present(EXPORT_FILES);
  if (!graph) return [];
  const data = listing.present([`${graph}.data`, `${graph}_data`]);
  // transformers.js goes on with _data_1, _data_2 and so on.
  for (let part = 1; data.length === part; part++) data.push(...listing.present([`${graph}_data_${part}`]));
  return [...data, graph];
}

/** Weights come last, so that a download which has them is a whole one. */
function filesOf(listing: Listing, settings: string[], weights: string[]): Files {
  const tokenizer = tokenizerFiles(listing);
  return {
    files: [...settings, ...listing.present([GENERATION_FILE]), ...tokenizer, ...weights],
    weights,
    hasTokenizer: tokenizer.length > 0,
  };
}

function missingWeights(name: string) {
  return badInput(
    `${name} has no model.safetensors, pytorch_model.bin or model.onnx. Save its weights with model.save_pretrained(folder).`,
  );
}
