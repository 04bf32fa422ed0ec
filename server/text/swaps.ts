import type { Edit } from './edits';

/** Two wordings, in lower case. The first is empty if the second was only put in. */
export type Swap = [string, string];

type Change = Omit<Edit, 'field' | 'kind'>;

/** What an edit exchanges, without an article that changed to fit, or a neighbour that an addition took in. */
export function swapOf(original: string, { start, end, replacement }: Change): Swap {
  const [before, after] = [plain(original.slice(start, end)), plain(replacement)];
  if (after.endsWith(` ${before}`)) return ['', after.slice(0, -before.length - 1)];
  if (after.startsWith(`${before} `)) return ['', after.slice(before.length + 1)];
  const article = /^an? /;
  return article.test(before) && article.test(after)
    ? [before.replace(article, ''), after.replace(article, '')]
    : [before, after];
}

/** Tells whether an edit of `text` makes one of `swaps`, either way round. */
export function makesOneOf(swaps: readonly Swap[], text: string): (edit: Change) => boolean {
  return (edit) => {
    if (swaps.length === 0) return false;
    const made = keyOf(swapOf(text, edit));
    return swaps.some((swap) => keyOf(swap) === made);
  };
}

const keys = new WeakMap<Swap, string>();

function keyOf(swap: Swap): string {
  const key = keys.get(swap) ?? swap.map(plain).sort().join('\n');
  keys.set(swap, key);
  return key;
}

function plain(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
}
