import { diffArrays } from 'diff';
import type { Replacement } from './edits';

/** The runs of words to replace, for `before` to become `after`. `offset` is where `before` starts. */
export function editsBetween(before: string, after: string, offset = 0): Replacement[] {
  const piecesOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?|\s+|[^]/gu) ?? [];
  const edits: Replacement[] = [];
  let position = offset;
  let gap = '';
  for (const { added, removed, value } of diffArrays<string>(piecesOf(before), piecesOf(after))) {
    const piece = value.join('');
    const start = position;
    if (!added) position += piece.length;
    if (!added && !removed) {
      gap = piece;
      continue;
    }
    const last = edits.at(-1);
    const replacement = added ? piece : '';
    // Edits with only a space between them read as one.
    if (last && !gap.trim())
      Object.assign(last, { end: position, replacement: last.replacement + gap + replacement });
    else edits.push({ start, end: position, replacement });
    gap = '';
  }
  return edits;
}
