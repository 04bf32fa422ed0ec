import { statSync } from 'node:fs';
import { openPromise as openZip } from 'yauzl';
import { z } from 'zod/mini';
import { defined, FlipwordError, messageOf } from '../../errors';
import { ForwardReader, unpickle, unpickleTensors } from './pickle';
import { damaged, readBytes, type TensorPlace } from './tensors';

const ZIP_MAGIC = Buffer.from('PK\x03\x04');
/** A pickle of one large number. */
const LEGACY_MAGIC = Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex');
/** The legacy format does not say how long its pickles are. A tensor takes some 200 bytes of them. */
const MAX_PICKLE_BYTES = 8 * 2 ** 20;
const COUNT_BYTES = 8;

type Contents = ReturnType<typeof unpickleTensors> & { storageStarts: Map<string, number> };

/** Of a file that `torch.save` wrote, in either of its formats. */
export async function torchPlaces(file: string): Promise<[string, TensorPlace][]> {
  const { size } = statSync(file);
  const head = readBytes(file, 0, Math.min(size, MAX_PICKLE_BYTES));
  const startsWith = (magic: Buffer) => head.subarray(0, magic.length).equals(magic);
  if (!startsWith(ZIP_MAGIC) && !startsWith(LEGACY_MAGIC))
    throw damaged(file, 'is not a PyTorch file (it may be a Git LFS pointer)');
  try {
    const { tensors, storages, storageStarts } = startsWith(ZIP_MAGIC)
      ? await zipContents(file)
      : legacyContents(file, head);
    return [...tensors].map(([name, { storage, offset, shape, strides }]) => {
      const { type, elementBytes, elements } = defined(storages.get(storage));
      const start = storageStarts.get(storage) ?? Infinity;
      const end = start + elements * elementBytes;
      if (end > size) throw damaged(file, `is truncated: it lacks "${name}"`);
      return [name, { type, shape, strides, start: start + offset * elementBytes, end }];
    });
  } catch (error) {
    throw error instanceof FlipwordError ? error : damaged(file, `is damaged (${messageOf(error)})`);
  }
}

/** PyTorch compresses nothing, so each entry can be read where it lies. */
async function zipContents(file: string): Promise<Contents> {
  const zip = await openZip(file, { autoClose: false });
  const storageStarts = new Map<string, number>();
  let pickle: Buffer = Buffer.alloc(0);
  try {
    for await (const entry of zip.eachEntry()) {
      if (entry.compressionMethod !== 0) throw new Error('it was compressed after it was saved');
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const [, key] = /\/data\/([^/]+)$/.exec(entry.fileName) ?? [];
      if (key) storageStarts.set(key, fileDataStart);
      if (entry.fileName.endsWith('/data.pkl'))
        pickle = readBytes(file, fileDataStart, entry.uncompressedSize);
    }
  } finally {
    zip.close();
  }
  return { ...unpickleTensors(file, new ForwardReader(pickle)), storageStarts };
}

/** Pickles of the version, the machine, the tensors and the storages' order; then each storage, after its count. */
function legacyContents(file: string, head: Buffer): Contents {
  const reader = new ForwardReader(head);
  reader.skip(LEGACY_MAGIC.length);
  unpickle(file, reader);
  unpickle(file, reader);
  const { tensors, storages } = unpickleTensors(file, reader);
  const order = z.array(z.string()).parse(unpickle(file, reader));

  const storageStarts = new Map<string, number>();
  let position = reader.position;
  for (const key of order) {
    const { elements, elementBytes } = defined(storages.get(key));
    storageStarts.set(key, position + COUNT_BYTES);
    position += COUNT_BYTES + elements * elementBytes;
  }
  return { tensors, storages, storageStarts };
}
