import { percent } from '../numbers';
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

/** Two insertions at one place clash too. */
export function isEdited({ edits }: Pick<Variant, 'edits'>, span: Span): boolean {
  return edits.some((edit) => overlaps(edit, span) || edit.start === span.start);
}

/** Whether `variant` edits no place that `other` leaves alone. */
export function editsWithin(variant: Variant, other: Variant): boolean {
  return variant.edits.every((edit) => isEdited(other, edit));
}

/** For example `"charming" → "charmnig"`. */
export function describeEdits(original: string, edits: readonly Edit[]): string {
  return edits
    .map(({ start, end, replacement }) =>
      start === end ? `+ "${replacement.trim()}"` : `"${original.slice(start, end)}" → "${replacement}"`,
    )
    .join(', ');
}

/** For example `synonym, lead-in; validity 85%`. */
export function describeKinds({ edits, validity }: Variant & { validity?: number }): string {
  const kinds = [...new Set(edits.map(({ kind }) => kind))].join(', ');
  return validity === undefined ? kinds : `${kinds}; validity ${percent(validity)}`;
}
