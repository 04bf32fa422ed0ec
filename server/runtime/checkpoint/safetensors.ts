import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { z } from 'zod/mini';
import { badInput } from '../../errors';

export interface FloatTensor {
  shape: number[];
  values: Float32Array;
}

const headerSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);
const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

/** Reads a checkpoint one tensor at a time, so that memory never holds the whole file. */
export class SafetensorsFile {
  private readonly tensors: Map<string, z.infer<typeof headerSchema>[string]>;
  private readonly dataStart: number;

  constructor(private readonly file: string) {
    const { size } = statSync(file);
    const headerBytes = Number(this.bytes(0, LENGTH_BYTES).readBigUInt64LE());
    if (headerBytes > MAX_HEADER_BYTES) {
      throw this.damaged('is not a safetensors file (it may be a Git LFS pointer)');
    }
    this.dataStart = LENGTH_BYTES + headerBytes;
    this.tensors = this.parseHeader(this.bytes(LENGTH_BYTES, headerBytes).toString());
    const ends = [...this.tensors.values()].map((tensor) => tensor.data_offsets[1]);
    const expected = this.dataStart + Math.max(0, ...ends);
    if (size < expected) throw this.damaged(`is truncated: it has ${size} of ${expected} bytes`);
  }

  read(name: string): FloatTensor {
    const tensor = this.tensors.get(name);
    if (!tensor) {
      throw badInput(
        `${this.file} has no tensor "${name}", which its config.json calls for. Save the whole fine-tuned classifier with save_pretrained.`,
      );
    }
    if (tensor.dtype !== 'F32') {
      throw badInput(
        `${this.file} holds ${tensor.dtype} weights, and only F32 is supported. Save it with model.float().save_pretrained(folder).`,
      );
    }
    const [start, end] = tensor.data_offsets;
    if (end - start !== tensor.shape.reduce((bytes, size) => bytes * size, Float32Array.BYTES_PER_ELEMENT)) {
      throw this.damaged(`gives "${name}" a shape that does not fit its size`);
    }
    return {
      shape: tensor.shape,
      values: new Float32Array(this.bytes(this.dataStart + start, end - start).buffer),
    };
  }

  private parseHeader(json: string) {
    try {
      const header = JSON.parse(json) as Record<string, unknown>;
      delete header.__metadata__;
      // Checkpoints converted from TensorFlow keep its names for a layer norm's scale and shift.
      const modernName = (name: string) => name.replace(/\.gamma$/, '.weight').replace(/\.beta$/, '.bias');
      return new Map(
        Object.entries(headerSchema.parse(header)).map(([name, entry]) => [modernName(name), entry]),
      );
    } catch {
      throw this.damaged('has a damaged header');
    }
  }

  private bytes(position: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafeSlow(length);
    const descriptor = openSync(this.file, 'r');
    try {
      if (readSync(descriptor, buffer, 0, length, position) < length) throw this.damaged('is truncated');
    } finally {
      closeSync(descriptor);
    }
    return buffer;
  }

  private damaged(fault: string) {
    return badInput(`${this.file} ${fault}. Delete it, then copy or download the model again.`);
  }
}
