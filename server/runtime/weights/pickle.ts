// The pickle in a PyTorch file says where its tensors are. A pickle is a program, which can call only what it
// names: here a few names stand for functions that collect their arguments, and any other is refused.
import { BufferReader, Parser } from 'pickleparser';
import { z } from 'zod/mini';
import { badInput } from '../../errors';

/** By class name: the type as safetensors spells it, and its size in bytes. */
const STORAGE_TYPES = new Map([
  ['torch.DoubleStorage', ['F64', 8]],
  ['torch.FloatStorage', ['F32', 4]],
  ['torch.HalfStorage', ['F16', 2]],
  ['torch.BFloat16Storage', ['BF16', 2]],
  ['torch.LongStorage', ['I64', 8]],
  ['torch.IntStorage', ['I32', 4]],
  ['torch.ShortStorage', ['I16', 2]],
  ['torch.CharStorage', ['I8', 1]],
  ['torch.ByteStorage', ['U8', 1]],
  ['torch.BoolStorage', ['BOOL', 1]],
]);

const size = z.int().check(z.nonnegative());
const storageIdSchema = z.tuple(
  [z.literal('storage'), z.tuple([z.string(), size]), z.string(), z.string(), size],
  // The legacy format goes on to describe a view, which no release since 0.4 has written.
  z.null(),
);
const tensorSchema = z.object({
  storage: z.string(),
  offset: size,
  shape: z.array(size),
  strides: z.array(size),
});

export interface Storage {
  type: string;
  elementBytes: number;
  elements: number;
}

/** The library reads a length as signed, and would go back over the same bytes for ever. */
export class ForwardReader extends BufferReader {
  override skip(length: number): void {
    if (length < 0) throw new Error('a length in its pickle is negative');
    super.skip(length);
  }
}

/** Reads one pickle, and notes the storages that it refers to. */
export function unpickle(
  file: string,
  reader: ForwardReader,
  storages = new Map<string, Storage>(),
): unknown {
  const standIns = new Map<string, (...args: never[]) => unknown>([
    ['collections.OrderedDict', (entries?: [unknown, unknown][]) => new Map(entries)],
    ['torch._utils._rebuild_parameter', (tensor: unknown) => tensor],
    [
      'torch._utils._rebuild_tensor_v2',
      (storage: unknown, offset: unknown, shape: unknown, strides: unknown) => ({
        storage,
        offset,
        shape,
        strides,
      }),
    ],
  ]);
  const resolveName = (module: string, member: string) => {
    const name = `${module}.${member}`;
    const standIn = standIns.get(name) ?? STORAGE_TYPES.get(name)?.slice();
    if (standIn) return standIn as () => unknown;
    throw badInput(
      `${file} names ${name}, which is not a tensor, so it was not loaded. If you trust the model, load it in Python and save it with model.save_pretrained(folder).`,
    );
  };
  const resolveStorage = (id: unknown) => {
    const [, [type, elementBytes], key, , elements] = storageIdSchema.parse(id);
    storages.set(key, { type, elementBytes, elements });
    return key;
  };
  return new Parser({
    nameResolver: { resolve: resolveName },
    persistentResolver: { resolve: resolveStorage },
    unpicklingTypeOfDictionary: 'Map',
  }).read(reader);
}

/** A `state_dict`. Each tensor is a view of a storage, which others may share. */
export function unpickleTensors(file: string, reader: ForwardReader) {
  const storages = new Map<string, Storage>();
  const state = z.map(z.string(), tensorSchema).safeParse(unpickle(file, reader, storages));
  if (state.success) return { tensors: state.data, storages };
  throw badInput(
    `${file} holds more than a model's tensors. Save the model with model.save_pretrained(folder).`,
  );
}
