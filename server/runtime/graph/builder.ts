import { create, fromBinary, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { defined } from '../../errors';
import type { StoredTensor, TensorData } from './weightFile';

/** The name of a tensor in the graph. */
export type Value = string;
/** ONNX tells integers from floats, so a bigint is an integer attribute and a number is a float. */
type Attribute = bigint | number | bigint[] | string;

export interface Operation {
  type: string;
  inputs: [Value, ...Value[]];
  output: Value;
  /** Those that are single numbers. */
  attributes: Record<string, bigint | number>;
}

const MICROSOFT_DOMAIN = 'com.microsoft';
const MICROSOFT_OPERATORS = new Set([
  'BiasGelu',
  'FastGelu',
  'Gelu',
  'QuickGelu',
  'MatMulIntegerToFloat',
  'FusedMatMul',
]);

/** The second output of a TopK: where its values were. */
export function placesOf(largest: Value): Value {
  return `${largest}_places`;
}

/** Collects operators and constants, and writes them as an ONNX model. What is asked for twice is added once. */
export class GraphBuilder {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[];
  private readonly initializers: MessageInitShape<typeof TensorProtoSchema>[];
  private readonly earlierInputs: MessageInitShape<typeof ValueInfoProtoSchema>[];
  private readonly known = new Map<string, Value>();

  /** Starts from nothing, or goes on from a model that `serialise` wrote. */
  constructor(earlier?: Uint8Array) {
    const graph = earlier && fromBinary(ModelProtoSchema, earlier).graph;
    this.nodes = graph?.node ?? [];
    this.initializers = graph?.initializer ?? [];
    this.earlierInputs = graph?.input ?? [];
  }

  /** All so far. Each comes after those that make its inputs. */
  operations(): Operation[] {
    return this.nodes.map(({ opType, input: [first, ...others] = [], output = [], attribute = [] }) => ({
      type: defined(opType),
      inputs: [defined(first), ...others],
      output: defined(output[0]),
      attributes: Object.fromEntries(
        attribute.flatMap(({ name = '', type, i = 0n, f = 0 }) =>
          type === AttributeType.INT || type === AttributeType.FLOAT
            ? [[name, type === AttributeType.INT ? i : f]]
            : [],
        ),
      ),
    }));
  }

  op(opType: string, inputs: Value[], attributes: Record<string, Attribute> = {}): Value {
    return this.once([opType, inputs, Object.entries(attributes)], () => {
      const name = `${opType}_${this.nodes.length}`;
      this.nodes.push({
        name,
        opType,
        domain: MICROSOFT_OPERATORS.has(opType) ? MICROSOFT_DOMAIN : '',
        input: inputs,
        output: opType === 'TopK' ? [name, placesOf(name)] : [name],
        attribute: Object.entries(attributes).map(([key, value]) => ({ name: key, ...attributeOf(value) })),
      });
      return name;
    });
  }

  /** Leaves out terms that a model lacks. */
  add(first: Value, ...others: (Value | undefined)[]): Value {
    return others.reduce<Value>((total, term) => (term ? this.op('Add', [total, term]) : total), first);
  }

  /** A size of 0 is kept from the input, and -1 takes what is left. */
  reshape(input: Value, ...shape: number[]): Value {
    return this.op('Reshape', [input, this.integers(...shape)]);
  }

  integers(...values: number[]): Value {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length]);
  }

  scalar(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  index(value: number): Value {
    return this.constant(Int32Array.of(value), []);
  }

  /** Leaves out a factor that a model lacks. */
  scale(input: Value, factor = 1): Value {
    return factor === 1 ? input : this.op('Mul', [input, this.scalar(factor)]);
  }

  toFloat(input: Value): Value {
    return this.op('Cast', [input], { to: BigInt(DataType.FLOAT) });
  }

  toLong(input: Value): Value {
    return this.op('Cast', [input], { to: BigInt(DataType.INT64) });
  }

  /** A small tensor, kept inside the model. */
  constant(data: TensorData, shape: number[]): Value {
    const arrayType = data.constructor.name;
    return this.once([arrayType, shape, data.join()], () =>
      this.initializer(arrayType, shape, { rawData: new Uint8Array(data.buffer) }),
    );
  }

  /** A tensor in a weight file beside the model. */
  stored({ arrayType, shape, location, offset, length }: StoredTensor): Value {
    const externalData = Object.entries({ location, offset, length }).map(([key, value]) => ({
      key,
      value: String(value),
    }));
    return this.once([location, offset], () =>
      this.initializer(arrayType, shape, { dataLocation: DataLocation.EXTERNAL, externalData }),
    );
  }

  /** Inputs name their dimensions, and unused ones are left out. Each output is a matrix. */
  serialise(
    inputs: Record<'floats' | 'integers', Record<string, string[]>>,
    outputs: Record<string, Value>,
  ): Uint8Array {
    const described = (name: string, elemType: DataType, dimensions: string[]) => {
      const dim = dimensions.map((value) => ({ value: { case: 'dimParam' as const, value } }));
      return { name, type: { value: { case: 'tensorType' as const, value: { elemType, shape: { dim } } } } };
    };
    const used = new Set(this.nodes.flatMap((node) => node.input ?? []));
    const inputsOf = (named: Record<string, string[]>, type: DataType) =>
      Object.entries(named)
        .filter(([name]) => used.has(name))
        .map(([name, dimensions]) => described(name, type, dimensions));
    const renames = Object.entries(outputs).map(([name, value]) => ({
      opType: 'Identity',
      input: [value],
      output: [name],
    }));
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [
        { domain: '', version: 17n },
        { domain: MICROSOFT_DOMAIN, version: 1n },
      ],
      graph: {
        name: 'flipword',
        node: [...this.nodes, ...renames],
        initializer: this.initializers,
        input: [
          ...this.earlierInputs,
          ...inputsOf(inputs.floats, DataType.FLOAT),
          ...inputsOf(inputs.integers, DataType.INT32),
        ],
        output: Object.keys(outputs).map((name) =>
          described(name, DataType.FLOAT, ['picks', `${name}_size`]),
        ),
      },
    });
    return toBinary(ModelProtoSchema, model);
  }

  private once(description: unknown[], make: () => Value): Value {
    const key = description.join(' ');
    const value = this.known.get(key) ?? make();
    this.known.set(key, value);
    return value;
  }

  private initializer(arrayType: string, shape: number[], content: object): Value {
    const name = `constant_${this.initializers.length}`;
    this.initializers.push({ name, dataType: DATA_TYPES[arrayType], dims: shape.map(BigInt), ...content });
    return name;
  }
}

const DATA_TYPES: Record<string, DataType> = {
  Float32Array: DataType.FLOAT,
  Int8Array: DataType.INT8,
  Uint8Array: DataType.UINT8,
  Int32Array: DataType.INT32,
  BigInt64Array: DataType.INT64,
};

function attributeOf(value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (Array.isArray(value)) return { type: AttributeType.INTS, ints: value };
  if (typeof value === 'string') return { type: AttributeType.STRING, s: Buffer.from(value) };
  return typeof value === 'bigint'
    ? { type: AttributeType.INT, i: value }
    : { type: AttributeType.FLOAT, f: value };
}
