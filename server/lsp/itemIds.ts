import { hashOf } from '../installation';

/** An id stays the same when its item moves. Of items that are alike, each copy has its own. */
export function withIds<Item>(
  items: Item[],
  identityOf: (item: Item) => string,
): { id: string; item: Item }[] {
  const copies = new Map<string, number>();
  return items.map((item) => {
    const identity = identityOf(item);
    const copy = copies.get(identity) ?? 0;
    copies.set(identity, copy + 1);
    return { id: hashOf([identity, copy]), item };
  });
}
