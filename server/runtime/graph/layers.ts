import type { Activation } from '../checkpoint/config';
import type { SafetensorsFile } from '../checkpoint/safetensors';
import { GraphBuilder, type Value } from './builder';
import { quantisedByColumn, transposed } from './matrices';
import type { WeightFile } from './weightFile';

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

/** A graph under construction, with the layers that draw on a checkpoint's weights. */
export class Layers {
  readonly graph = new GraphBuilder();
  private readonly quantisedInputs = new Map<Value, Quantised>();
  private readonly activated = new Set<Value>();

  constructor(
    private readonly checkpoint: SafetensorsFile,
    private readonly weights: WeightFile,
    private readonly precision: Precision,
  ) {}

  parameter(name: string): Value {
    return this.graph.stored(this.weights.store(name, () => this.checkpoint.read(name)));
  }

  bias(layer: string): Value {
    return this.parameter(`${layer}.bias`);
  }

  activate(activation: Activation, input: Value, bias: Value): Value {
    const { graph } = this;
    const output =
      activation === 'relu'
        ? graph.op('Relu', [graph.op('Add', [input, bias])])
        : graph.op(activation === 'gelu' ? 'BiasGelu' : 'FastGelu', [input, bias]);
    this.activated.add(output);
    return output;
  }

  /** A linear layer without its bias, which the next operator can often add in the same pass over memory. */
  project(input: Value, layer: string, precision = this.precision): Value {
    const matrix = () => transposed(this.checkpoint.read(`${layer}.weight`));
    if (precision === 'fp32') {
      return this.graph.op('MatMul', [input, this.graph.stored(this.weights.store(`${layer}.fp32`, matrix))]);
    }
    const floats = matrix();
    const columns = quantisedByColumn(floats);
    const stored = (part: string, values: Int8Array | Float32Array, shape: number[]) =>
      this.graph.stored(this.weights.store(`${layer}.${part}`, () => ({ values, shape })));
    const rows = this.quantisedInputs.get(input) ?? this.quantise(input);
    return this.graph.op('MatMulIntegerToFloat', [
      rows.integers,
      stored('int8', columns.integers, floats.shape),
      rows.scales,
      stored('scales', columns.scales, [columns.scales.length]),
      rows.zeroPoint,
    ]);
  }

  /** One scale for each token, so that a text's result does not depend on the rest of its batch. */
  private quantise(input: Value): Quantised {
    const { graph } = this;
    const scalar = (value: number) => graph.constant(Float32Array.of(value), []);
    const isActivated = this.activated.has(input);
    const zero = isActivated ? ACTIVATED_ZERO_POINT : SYMMETRIC_ZERO_POINT;
    const smallestScale = isActivated ? GELU_DIP / zero : 1e-20;

    const largest = graph.op('ReduceMax', [isActivated ? input : graph.op('Abs', [input])], { axes: [-1n] });
    const scales = graph.op('Max', [
      graph.op('Mul', [largest, scalar(1 / (255 - zero))]),
      scalar(smallestScale),
    ]);
    const zeroPoint = graph.constant(Uint8Array.of(zero), []);
    const integers = graph.op('QuantizeLinear', [graph.op('Div', [input, scales]), scalar(1), zeroPoint]);
    const quantised = { integers, scales, zeroPoint };
    this.quantisedInputs.set(input, quantised);
    return quantised;
  }
}
