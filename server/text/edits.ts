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

/** How much unchanged text a diff keeps on each side of an edit. */
const CONTEXT_CHARACTERS = 70;

/** The pieces of a diff for reading, with long unchanged stretches cut short. */
export function diffOf(
  original: string,
  edits: readonly Edit[],
): { change?: 'removed' | 'added'; text: string }[] {
  const pieces = splitAt(original, edits);
  return pieces
    .flatMap(({ text, span }, index) =>
      span
        ? [
            { change: 'removed' as const, text },
            { change: 'added' as const, text: span.replacement },
          ]
        : [
            {
              text: shortened(text, {
                keepsStart: index > 0 || edits.length === 0,
                keepsEnd: index < pieces.length - 1,
              }),
            },
          ],
    )
    .filter(({ text }) => text);
}

function shortened(
  text: string,
  { keepsStart, keepsEnd }: { keepsStart: boolean; keepsEnd: boolean },
): string {
  const characters = Array.from(text);
  if (characters.length <= 2 * CONTEXT_CHARACTERS) return text;
  const start = characters
    .slice(0, CONTEXT_CHARACTERS)
    .join('')
    .replace(/\s\S*$/, ' ');
  const end = characters
    .slice(-CONTEXT_CHARACTERS)
    .join('')
    .replace(/^\S*\s/, ' ');
  return `${keepsStart ? start : ''}…${keepsEnd ? end : ''}`;
}
