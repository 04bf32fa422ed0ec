import { describeScores, percent, sum } from '../numbers';
import { overlaps, type Span, splitAt } from './spans';

/** A replacement of one span of the original text. */
export interface Edit extends Span {
  field: string;
  replacement: string;
  kind: string;
}

export type Replacement = Pick<Edit, 'start' | 'end' | 'replacement'>;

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

/** Where a span of the original is in the variant. Undefined if an edit reaches into it. */
export function spanAfter({ start, end }: Span, edits: readonly Edit[]): Span | undefined {
  if (edits.some((edit) => overlaps(edit, { start, end }))) return undefined;
  const shift = sum(
    edits.map((edit) => (edit.end <= start ? edit.replacement.length - (edit.end - edit.start) : 0)),
  );
  return { start: start + shift, end: end + shift };
}

/** A row as seen from one of its texts. A variant may edit the other text of a pair. */
export function turnedTo<Row extends { text: string; field: string; fields?: Record<string, string> }>(
  row: Row,
  field = row.field,
): Row {
  if (field === row.field) return row;
  const fields = { ...row.fields, [row.field]: row.text };
  const ownOnly = { entities: undefined, partOf: undefined, partStart: undefined };
  return { ...row, ...ownOnly, field, fields, text: fields[field] ?? '' };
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

interface Scored {
  validity?: number;
  measure?: { name: string; value: number };
  reference?: Record<string, number>;
}

/** For example `synonym, lead-in; validity 85%`. An output that is no label adds its scores, beside the `original`'s. */
export function describeKinds(
  { edits, validity, measure, reference }: Variant & Scored,
  original?: Scored,
): string {
  return [
    [...new Set(edits.map(({ kind }) => kind))].join(', '),
    validity !== undefined && `validity ${percent(validity)}`,
    measure && describeScores({ [measure.name]: measure.value }),
    reference && `against the reference, ${describeScores(reference, original?.reference)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export const CUT_SHORT = 'The budget ran out, so a longer search might get further.';

/** How much unchanged text a diff keeps on each side of an edit. */
const CONTEXT_CHARACTERS = 70;

/** The pieces of a diff for reading, with long unchanged stretches cut short. */
export function diffOf(
  original: string,
  edits: readonly Replacement[],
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
