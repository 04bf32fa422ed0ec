import type { Edit } from './edits';

/** Two wordings, in lower case. One is empty if the other was put in or taken out. */
export type Swap = [string, string];

/** What an edit exchanges, without an article that only changed to fit. */
export function swapOf(original: string, { start, end, replacement }: Omit<Edit, 'field'>): Swap {
  const sides = [original.slice(start, end), replacement].map(plain);
  const hasArticles = sides.every((side) => /^an? /.test(side));
  return sides.map((side) => (hasArticles ? side.replace(/^an? /, '') : side)) as Swap;
}

/** Those of `swaps` that an edit of `text` could make, whichever way round they are written. */
export function swapsFor(text: string, swaps: readonly Swap[]): Swap[] {
  const within = swaps.length > 0 ? plain(text) : '';
  return swaps
    .flatMap(([a, b]): Swap[] => [
      [plain(a), plain(b)],
      [plain(b), plain(a)],
    ])
    .filter(([before]) => within.includes(before));
}

function plain(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
}
