import { badInput } from '../errors';
import { NONE } from '../text/labelLists';
import type { Model } from './model';

/** The answer when no label is sure enough. */
export const ABSTAIN = 'abstain';
/** The answers of a prompt whose reply has no label, but has checks to pass. */
export const PASSES = 'passes its checks';
export const FAILS = 'fails a check';
/** For a reply that is empty, declines, or names no label. */
export const NO_ANSWER = 'no answer';
/** The ways in which a number can move. */
export const MOVES = { lower: -1, higher: 1 };

const MAX_LABELS_NAMED = 6;
/** Any more, beside other numbers, and -1 is a label: -1, 0 and 1 for a sentiment. */
const UNLABELLED_SHARE = 0.1;

type Labelled = Pick<Model, 'name' | 'labels' | 'labelSet' | 'likelyLabels'>;

/** Case does not matter, nor the ".0" that a spreadsheet adds. */
export function plainLabel(label: string): string {
  return label.toLowerCase().replace(/(?<=^-?\d+)\.0+$/, '');
}

export function spellsSame(a: string, b: string): boolean {
  return a === b || plainLabel(a) === plainLabel(b);
}

/** The rows that have a label. Data sets mark the others with -1. */
export function labelledRows<Row extends { label: string | null }>(
  rows: readonly Row[],
): (Row & { label: string })[] {
  const given = rows.filter((row): row is Row & { label: string } => row.label !== null);
  const proper = given.filter(({ label }) => Number(label) !== -1);
  const isSigned =
    proper.some(({ label }) => Number.isFinite(Number(label))) &&
    given.length - proper.length > given.length * UNLABELLED_SHARE;
  return isSigned ? given : proper;
}

export function findLabel(labels: readonly string[], name: string): string | undefined {
  return labels.includes(name) ? name : labels.find((label) => spellsSame(label, name));
}

export function findLabelOrIndex({ labels, labelSet }: Labelled, name: string): string | undefined {
  if (labelSet) return findLabel(labels, name) ?? (labelSet === 'open' ? name : undefined);
  return findLabel(labels, name) ?? (/^\d+$/.test(name) ? labels[Number(name)] : undefined);
}

/** A label that the user gave by its name or its index, or one of the `others` that the model can answer. */
export function labelNamed(model: Labelled, name: string, others: readonly string[] = []): string {
  const isOpen = model.labelSet === 'open';
  const known = [...new Set([...others, ...model.labels, ...(model.likelyLabels ?? [])])];
  // A slip in the name would match nothing, and pass for a model that never flips.
  const label = findLabel(known, name) ?? (isOpen ? undefined : findLabelOrIndex(model, name));
  if (label !== undefined) return label;
  throw badInput(
    `${model.name} has no label "${name}"${isOpen ? ' so far' : ''}. Choose one of: ${known.join(', ')}.${isOpen ? ' Or list them all in its "labels".' : ''}`,
  );
}

/** The labels of a row that has several, or none. */
export function splitLabels(labels: string): string[] {
  return spellsSame(labels, NONE) ? [] : labels.split(/\s*[,;|]\s*/);
}

export function listed(labels: readonly string[]): string {
  const more = labels.length - MAX_LABELS_NAMED;
  return labels.slice(0, MAX_LABELS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
