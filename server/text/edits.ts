import { overlaps, type Span, splitAt } from './spans';

/** A replacement of one span of the original text. */
export interface Edit extends Span {
  field: string;
  replacement: string;
  kind: string;
}

/** The original text with edits applied. The edits are in order and do not overlap. */
export interface Variant {
  text: string;
  edits: Edit[];
}

export function variantOf(original: string, edits: readonly Edit[]): Variant {
  const ordered = edits.toSorted((a, b) => a.start - b.start);
  const pieces = splitAt(original, ordered).map(({ text, span }) => span?.replacement ?? text);
  return { text: pieces.join(''), edits: ordered };
}

export function isEdited(variant: Variant, span: Span): boolean {
  return variant.edits.some((edit) => overlaps(edit, span));
}

/** For example `"charming" → "charmnig"`. */
export function describeEdits(original: string, edits: readonly Edit[]): string {
  return edits
    .map(({ start, end, replacement }) => `"${original.slice(start, end)}" → "${replacement}"`)
    .join(', ');
}
