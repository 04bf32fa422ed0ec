import { appendFileSync } from 'node:fs';
import path from 'node:path';

export type TensorData = Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array;

export interface StoredTensor {
  arrayType: string;
  shape: number[];
  location: string;
  offset: number;
  length: number;
}

const LOCATION = 'weights.bin';
/** onnxruntime maps each tensor from the file, and a page boundary suits every kernel. */
const ALIGNMENT = 4096;

/** The external data that a model's graphs share. A tensor goes to disk as soon as it is made. */
export class WeightFile {
  private readonly stored = new Map<string, StoredTensor>();
  private size = 0;

  constructor(private readonly folder: string) {}

  store(name: string, make: () => { values: TensorData; shape: number[] }): StoredTensor {
    const known = this.stored.get(name);
    if (known) return known;

    const { values, shape } = make();
    const length = values.byteLength;
    const tensor = {
      arrayType: values.constructor.name,
      shape,
      location: LOCATION,
      offset: this.size,
      length,
    };
    const padding = new Uint8Array((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
    for (const bytes of [new Uint8Array(values.buffer, values.byteOffset, length), padding])
      appendFileSync(path.join(this.folder, LOCATION), bytes);
    this.size += length + padding.length;
    this.stored.set(name, tensor);
    return tensor;
  }
}
