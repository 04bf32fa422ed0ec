import { closeSync, openSync, readSync } from 'node:fs';
import { getFloat16 } from '@petamoriken/float16';
import { lazy } from '../../collections';
import { badInput } from '../../errors';
import { sum } from '../../numbers';

export interface FloatTensor {
  shape: number[];
  values: Float32Array;
}

/** Read only when it is needed, so that memory never holds a whole model. */
export interface LazyTensor {
  shape: number[];
  /** A new array each time. */
  read(): Float32Array;
}

export type Tensors = Map<string, LazyTensor>;

/** Where a tensor's elements lie in a file. */
export interface TensorPlace {
  /** As safetensors spells it. */
  type: string;
  shape: number[];
  /** In elements. Row by row, if unset. */
  strides?: number[];
  /** The bytes that it may draw on. */
  start: number;
  end: number;
}

const halfFloats = lazy(() => {
  const patterns = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
  const view = new DataView(patterns.buffer);
  return Float32Array.from(patterns, (bits) => getFloat16(view, 2 * bits, true));
});

const NUMBER_TYPES: Record<string, { bytes: number; decode: (buffer: ArrayBufferLike) => Float32Array }> = {
  F64: { bytes: 8, decode: (buffer) => new Float32Array(new Float64Array(buffer)) },
  F32: { bytes: 4, decode: (buffer) => new Float32Array(buffer) },
  F16: {
    bytes: 2,
    decode(buffer) {
      const table = halfFloats();
      return new Float32Array(new Uint16Array(buffer)).map((bits) => table[bits] ?? NaN);
    },
  },
  // A bfloat16 is the upper half of a float32.
  BF16: {
    bytes: 2,
    decode(buffer) {
      const halves = new Uint16Array(buffer);
      const bits = new Int32Array(halves.length);
      for (let index = 0; index < halves.length; index++) bits[index] = (halves[index] ?? 0) << 16;
      return new Float32Array(bits.buffer);
    },
  },
};

export function damaged(file: string, fault: string) {
  return badInput(`${file} ${fault}. Delete it, then copy or download the model again.`);
}

export function readBytes(file: string, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafeSlow(length);
  const descriptor = openSync(file, 'r');
  try {
    if (readSync(descriptor, buffer, 0, length, position) < length) throw damaged(file, 'is truncated');
  } finally {
    closeSync(descriptor);
  }
  return buffer;
}

export function tensorAt(file: string, name: string, place: TensorPlace): LazyTensor {
  const { type, shape, start, end } = place;
  const read = () => {
    const numbers = NUMBER_TYPES[type];
    if (!numbers) {
      throw badInput(
        `${file} holds ${type} weights, but only floats of 16 bits or more can be read. Use the model as it was before it was quantised, or an ONNX export.`,
      );
    }
    const rowByRow = shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
    const strides = place.strides ?? rowByRow;
    const bytes = numbers.bytes * (1 + sum(shape.map((size, axis) => (size - 1) * (strides[axis] ?? 0))));
    const fits = place.strides ? bytes >= 0 && bytes <= end - start : bytes === end - start;
    if (!fits) throw damaged(file, `gives "${name}" a shape that does not fit its size`);
    const values = numbers.decode(readBytes(file, start, bytes).buffer);
    return strides.join() === rowByRow.join() ? values : gathered(values, shape, strides);
  };
  return { shape, read };
}

function sizeOf(shape: number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

function gathered(storage: Float32Array, shape: number[], strides: number[]): Float32Array {
  const values = new Float32Array(sizeOf(shape));
  let next = 0;
  const copy = (axis: number, position: number) => {
    if (axis === shape.length) values[next++] = storage[position] ?? NaN;
    for (let index = 0; index < (shape[axis] ?? 0); index++)
      copy(axis + 1, position + index * (strides[axis] ?? 0));
  };
  copy(0, 0);
  return values;
}
