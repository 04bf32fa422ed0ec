import { badInput } from '../../errors';
import type { AdapterConfig } from '../checkpoint/adapterConfig';
import type { Storage } from '../checkpoint/stackConfig';
import { transposed } from '../graph/matrices';
import { applyAdapter } from './lora';
import { safetensorsPlaces } from './safetensors';
import { type LazyTensor, tensorAt, type Tensors } from './tensors';

export interface WeightSource {
  name: string;
  /** The paths of its shards, or of an ONNX export's data and then its graph. */
  weights: string[];
  adapter: { file: string; config: AdapterConfig } | undefined;
}

/** A model's tensors as 32-bit floats, however they were saved. */
export interface Weights {
  has(name: string): boolean;
  get(name: string): LazyTensor;
}

export async function openWeights(source: WeightSource, storage: Storage): Promise<Weights> {
  const { body, words, wordCopies = [], fused = {}, turned = [] } = storage;
  const { name: modelName, adapter } = source;
  const saved = await tensorsIn(source.weights);
  // A model that was saved without any head leaves the body's name out.
  const prefix = !body || [...saved.keys()].some((name) => name.startsWith(`${body}.`)) ? '' : `${body}.`;
  const tensors: Tensors = new Map([...saved].map(([name, tensor]) => [prefix + name, tensor]));
  if (adapter) applyAdapter(tensors, await tensorsIn([adapter.file]), adapter.config, modelName);
  const wordTable = [words, ...wordCopies].map((name) => tensors.get(`${name}.weight`)).find(Boolean);
  if (wordTable) tensors.set(`${words}.weight`, wordTable);
  for (const layer of turned) turn(tensors, layer);
  for (const [layer, parts] of Object.entries(fused)) unfuse(tensors, layer, parts);

  return {
    has: (name) => tensors.has(name),
    get(name) {
      const tensor = tensors.get(name);
      if (tensor) return tensor;
      throw badInput(
        adapter
          ? `Neither ${modelName} nor its base has a tensor "${name}". Train it with that layer in modules_to_save.`
          : `${modelName} has no tensor "${name}", which its config.json calls for. Save the whole fine-tuned model with save_pretrained.`,
      );
    },
  };
}

async function tensorsIn(files: string[]): Promise<Tensors> {
  const tensors: Tensors = new Map();
  for (const file of files) {
    const places = file.endsWith('.safetensors')
      ? safetensorsPlaces(file)
      : await (await import('./torchFile')).torchPlaces(file);
    for (const [name, place] of places) {
      // Checkpoints converted from TensorFlow keep its names for a layer norm's scale and shift.
      const modernName = name.replace(/\.gamma$/, '.weight').replace(/\.beta$/, '.bias');
      tensors.set(modernName, tensorAt(file, name, place));
    }
  }
  return tensors;
}

function turn(tensors: Tensors, layer: string): void {
  for (const [name, tensor] of tensors) {
    if (!name.endsWith(`.${layer}.weight`)) continue;
    const { shape } = tensor;
    tensors.set(name, {
      shape: shape.toReversed(),
      read: () => transposed({ shape, values: tensor.read() }).values,
    });
  }
}

/** Gives each equal share of a layer's outputs a name of its own. */
function unfuse(tensors: Tensors, layer: string, parts: number): void {
  for (const [name, whole] of [...tensors]) {
    const [, owner = '', kind = ''] = /^(.+)\.(weight|bias)$/.exec(name) ?? [];
    if (!owner.endsWith(`.${layer}`)) continue;
    const [outputs = 0, ...inputs] = whole.shape;
    for (let part = 0; part < parts; part++) {
      const read = () => {
        const values = whole.read();
        const size = values.length / parts;
        return values.subarray(part * size, (part + 1) * size);
      };
      tensors.set(`${owner}.${part}.${kind}`, { shape: [outputs / parts, ...inputs], read });
    }
  }
}
