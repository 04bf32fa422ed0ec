import type { Activation, StackConfig } from '../checkpoint/stackConfig';
import type { FloatTensor } from '../weights/tensors';
import type { Weights } from '../weights/weights';
import { GraphBuilder, type Value } from './builder';
import { asMatrix, mixRows, quantisedByColumn, transposed } from './matrices';
import type { TensorData, WeightFile } from './weightFile';

export type Precision = 'fp32' | 'int8';

interface Quantised {
  integers: Value;
  scales: Value;
  zeroPoint: Value;
}

/** GELU never falls below minus this. */
const GELU_DIP = 0.171;
/** An activation's output is almost all positive, so nearly all 256 steps go to that side. */
const ACTIVATED_ZERO_POINT = 12;
const SYMMETRIC_ZERO_POINT = 128;
/** Without VNNI, two products are summed in 16 bits. Mixed channels are all large, and would often overflow that. */
const MIXED_WEIGHT_RANGE = 63;
/** Mixing more channels than this takes longer, and is no more faithful. */
const MIXED_CHANNELS = 32;

/** A graph under construction, with the layers that draw on a checkpoint's weights. */
export class Layers<Config extends StackConfig = StackConfig> {
  readonly graph = new GraphBuilder();
  /** A decoder's keys and values, block by block, which later tokens attend to. */
  readonly remembered: Value[] = [];
  private readonly activated = new Set<Value>();

  constructor(
    readonly config: Config,
    private readonly weights: Weights,
    private readonly file: WeightFile,
    private readonly precision: Precision,
  ) {}

  read(name: string): FloatTensor {
    const tensor = this.weights.get(name);
    return { shape: tensor.shape, values: tensor.read() };
  }

  /** A large tensor, made once for all of a model's graphs. */
  stored(name: string, make: () => { values: TensorData; shape: number[] } = () => this.read(name)): Value {
    return this.graph.stored(this.file.store(name, make));
  }

  lookUp(table: string, indexes: Value): Value {
    return this.graph.op('Gather', [this.stored(`${table}.weight`), indexes]);
  }

  /** A checkpoint has just the biases that its config.json turns on. */
  bias(layer: string): Value | undefined {
    return this.weights.has(`${layer}.bias`) ? this.stored(`${layer}.bias`) : undefined;
  }

  /** SkipLayerNormalization would add the residual too, but takes several times as long on a CPU. */
  normalise(input: Value, norm: string): Value {
    const shift = this.bias(norm);
    const inputs = [input, this.stored(`${norm}.weight`), ...(shift ? [shift] : [])];
    const { normsOnlyScale, normEpsilon: epsilon } = this.config;
    return this.graph.op(normsOnlyScale ? 'SimplifiedLayerNormalization' : 'LayerNormalization', inputs, {
      epsilon,
    });
  }

  activate(activation: Activation, input: Value, bias?: Value): Value {
    const { graph } = this;
    if (activation === 'tanh') return graph.op('Tanh', [graph.add(input, bias)]);
    if (activation === 'silu') return graph.op('QuickGelu', [graph.add(input, bias)], { alpha: 1 });
    const exactGelu = bias ? 'BiasGelu' : 'Gelu';
    const output =
      activation === 'relu'
        ? graph.op('Relu', [graph.add(input, bias)])
        : graph.op(activation === 'gelu' ? exactGelu : 'FastGelu', bias ? [input, bias] : [input]);
    this.activated.add(output);
    return output;
  }

  dense(input: Value, layer: string, precision = this.precision): Value {
    return this.graph.add(this.project(input, layer, precision), this.bias(layer));
  }

  /** A linear layer without its bias, which the next operator can often add in the same pass over memory. */
  project(input: Value, layer: string, precision = this.precision): Value {
    const matrix = () => transposed(asMatrix(this.read(`${layer}.weight`)));
    if (precision === 'fp32') return this.graph.op('MatMul', [input, this.stored(`${layer}.fp32`, matrix)]);
    const floats = matrix();
    const mixed = this.config.hasOutliers ? this.mix(input, floats) : input;
    const columns = quantisedByColumn(floats, this.config.hasOutliers ? MIXED_WEIGHT_RANGE : undefined);
    const stored = (part: string, values: Int8Array | Float32Array, shape: number[]) =>
      this.stored(`${layer}.${part}`, () => ({ values, shape }));
    const rows = this.quantise(mixed);
    return this.graph.op('MatMulIntegerToFloat', [
      rows.integers,
      stored('int8', columns.integers, floats.shape),
      rows.scales,
      stored('scales', columns.scales, [columns.scales.length]),
      rows.zeroPoint,
    ]);
  }

  /**
   * A few huge channels would leave the others almost none of int8's steps. This spreads each channel of `input`
   * over its neighbours, and changes `matrix` so that their product stays the same.
   */
  private mix(input: Value, matrix: FloatTensor): Value {
    const { graph } = this;
    const [channels = 0] = matrix.shape;
    let size = MIXED_CHANNELS;
    while (channels % size > 0) size /= 2;
    mixRows(matrix, size);
    const mixer = this.stored(`mixer ${size}`, () => {
      const values = new Float32Array(size * size).map((_, index) =>
        index % (size + 1) === 0 ? 1 / size : 0,
      );
      const inverse = { values, shape: [size, size] };
      mixRows(inverse, size);
      return inverse;
    });
    return graph.reshape(graph.op('MatMul', [graph.reshape(input, -1, size), mixer]), -1, channels);
  }

  /** One scale for each token, so that a text's result does not depend on the rest of its batch. */
  private quantise(input: Value): Quantised {
    const { graph } = this;
    const isActivated = this.activated.has(input);
    const zero = isActivated ? ACTIVATED_ZERO_POINT : SYMMETRIC_ZERO_POINT;
    const smallestScale = isActivated ? GELU_DIP / zero : 1e-20;

    const largest = graph.op('ReduceMax', [isActivated ? input : graph.op('Abs', [input])], { axes: [-1n] });
    const scales = graph.op('Max', [
      graph.op('Mul', [largest, graph.scalar(1 / (255 - zero))]),
      graph.scalar(smallestScale),
    ]);
    const zeroPoint = graph.constant(Uint8Array.of(zero), []);
    const integers = graph.op('QuantizeLinear', [
      graph.op('Div', [input, scales]),
      graph.scalar(1),
      zeroPoint,
    ]);
    return { integers, scales, zeroPoint };
  }
}
