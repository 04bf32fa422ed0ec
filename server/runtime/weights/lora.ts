import { badInput, defined } from '../../errors';
import { addScaled, dot } from '../../numbers';
import { type AdapterConfig, unsupportedAdapter } from '../checkpoint/adapterConfig';
import { transposed } from '../graph/matrices';
import type { FloatTensor, LazyTensor, Tensors } from './tensors';

/** What an adapter holds for one layer, by the end of the tensor's name. */
const PART = /^(.+)\.(lora_[AB]\.weight|lora_B\.bias|lora_embedding_[AB]|lora_magnitude_vector)$/;
/** PEFT's wrappers, which the model's own names lack. */
const WRAPPERS = /^base_model\.model\.|(?<=\.)(base_layer|modules_to_save)\./g;

/** Merges a LoRA or DoRA adapter into `tensors`. The sums are made only when a tensor is read. */
export function applyAdapter(
  tensors: Tensors,
  adapter: Tensors,
  config: AdapterConfig,
  modelName: string,
): void {
  const partsByLayer = new Map<string, Tensors>();
  for (const [savedName, tensor] of adapter) {
    const name = savedName.replace(WRAPPERS, '');
    const [, layer, part] = PART.exec(name) ?? [];
    if (layer && part) {
      partsByLayer.set(layer, new Map(partsByLayer.get(layer)).set(part, tensor));
    } else if (/\.(weight|bias)$/.test(name) && !name.includes('lora_')) {
      // A layer that was trained whole, such as the head.
      tensors.set(name, tensor);
    } else {
      throw unsupportedAdapter(modelName, `it has a tensor "${name}"`);
    }
  }

  for (const [layer, parts] of partsByLayer) {
    const base = tensors.get(`${layer}.weight`);
    const isEmbedding = parts.has('lora_embedding_A');
    const down = parts.get(isEmbedding ? 'lora_embedding_A' : 'lora_A.weight');
    const up = parts.get(isEmbedding ? 'lora_embedding_B' : 'lora_B.weight');
    const magnitudes = parts.get('lora_magnitude_vector');
    // The rank is read from the tensors, so rank_pattern need not be.
    const [[rank = 0, inputs] = [], [outputs, upRank] = []] = [down?.shape, up?.shape];
    const shape = isEmbedding ? [inputs, outputs] : [outputs, inputs];
    if (!base || !down || !up || rank !== upRank || base.shape.join() !== shape.join()) {
      throw badInput(
        `The adapter ${modelName} does not fit its base at "${layer}". Check base_model_name_or_path, and that this layer is in the base or in modules_to_save.`,
      );
    }
    if (magnitudes && (isEmbedding || parts.has('lora_B.bias')))
      throw unsupportedAdapter(modelName, `it uses DoRA on "${layer}", which is not a plain linear layer`);

    const scale = alphaOf(layer, config) / (config.use_rslora ? Math.sqrt(rank) : rank);
    const read = () => {
      const values = base.read();
      // An embedding table is stored the other way round from a linear layer.
      if (isEmbedding) addProduct(values, transposed(loaded(down)), transposed(loaded(up)), scale);
      else addProduct(values, loaded(up), loaded(down), scale);
      if (magnitudes) setRowLengths(values, magnitudes.read());
      return values;
    };
    tensors.set(`${layer}.weight`, { shape: base.shape, read });

    const shift = parts.get('lora_B.bias');
    if (shift) tensors.set(`${layer}.bias`, shifted(tensors.get(`${layer}.bias`), shift, scale));
  }
}

/** The first pattern that matches the end of the layer's name wins. */
function alphaOf(layer: string, { alpha_pattern: patterns, lora_alpha: usual }: AdapterConfig): number {
  const matches = ([pattern]: [string, number]) => new RegExp(`^(.*\\.)?(${pattern})$`).test(layer);
  return Object.entries(patterns ?? {}).find(matches)?.[1] ?? usual;
}

function loaded(tensor: LazyTensor): FloatTensor {
  return { shape: tensor.shape, values: tensor.read() };
}

function rowsOf(values: Float32Array, count = 0): Float32Array[] {
  const width = values.length / count;
  return Array.from({ length: count }, (_, row) => values.subarray(row * width, (row + 1) * width));
}

function addProduct(total: Float32Array, left: FloatTensor, right: FloatTensor, scale: number): void {
  const terms = rowsOf(right.values, right.shape[0]);
  rowsOf(total, left.shape[0]).forEach((row, index) => {
    terms.forEach((term, step) => {
      addScaled(row, term, scale * defined(left.values[index * terms.length + step]));
    });
  });
}

function setRowLengths(matrix: Float32Array, lengths: Float32Array): void {
  rowsOf(matrix, lengths.length).forEach((row, index) => {
    addScaled(row, row, defined(lengths[index]) / Math.sqrt(dot(row, row)) - 1);
  });
}

function shifted(bias: LazyTensor | undefined, shift: LazyTensor, scale: number): LazyTensor {
  const read = () => {
    const steps = shift.read();
    const values = bias?.read() ?? new Float32Array(steps.length);
    addScaled(values, steps, scale);
    return values;
  };
  return { shape: shift.shape, read };
}
