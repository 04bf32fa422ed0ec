import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { LinkButton } from '../controls';

const ITEMS_AT_FIRST = 6;

interface ShortListProps<Item> {
  items: Item[];
  /** How many there are, if `items` is only the first of them. */
  count?: number;
  isPinned?: (item: Item) => boolean;
  children: (shown: Item[]) => ComponentChildren;
}

/** The first few items, and a link to the rest. */
export function ShortList<Item>({ items, count = items.length, isPinned, children }: ShortListProps<Item>) {
  const [isOpen, setOpen] = useState(false);
  const shown = items.filter((item, index) => isOpen || index < ITEMS_AT_FIRST || isPinned?.(item));
  return (
    <>
      {children(shown)}
      {items.length > ITEMS_AT_FIRST && (
        <p>
          <LinkButton onClick={() => setOpen(!isOpen)}>{isOpen ? 'Show fewer' : 'Show more'}</LinkButton>{' '}
          <span class="note">
            ({shown.length} of {count.toLocaleString('en')})
          </span>
        </p>
      )}
    </>
  );
}
