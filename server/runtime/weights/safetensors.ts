import { statSync } from 'node:fs';
import { z } from 'zod/mini';
import { damaged, readBytes, type TensorPlace } from './tensors';

const headerSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);
const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

export function safetensorsPlaces(file: string): [string, TensorPlace][] {
  const headerBytes = Number(readBytes(file, 0, LENGTH_BYTES).readBigUInt64LE());
  if (headerBytes > MAX_HEADER_BYTES)
    throw damaged(file, 'is not a safetensors file (it may be a Git LFS pointer)');
  const dataStart = LENGTH_BYTES + headerBytes;
  const entries = Object.entries(parseHeader(file, readBytes(file, LENGTH_BYTES, headerBytes).toString()));

  const { size } = statSync(file);
  const expected = dataStart + Math.max(0, ...entries.map(([, tensor]) => tensor.data_offsets[1]));
  if (size < expected) throw damaged(file, `is truncated: it has ${size} of ${expected} bytes`);
  return entries.map(([name, { dtype, shape, data_offsets: offsets }]) => [
    name,
    { type: dtype, shape, start: dataStart + offsets[0], end: dataStart + offsets[1] },
  ]);
}

function parseHeader(file: string, json: string) {
  try {
    const header = JSON.parse(json) as Record<string, unknown>;
    delete header.__metadata__;
    return headerSchema.parse(header);
  } catch {
    throw damaged(file, 'has a damaged header');
  }
}
