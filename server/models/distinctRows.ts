import { labelledRows, plainLabel } from './labelNames';
import { inputOf, type Subject } from './model';

export interface LabelledSubject extends Subject {
  label?: string | null;
}

/** The rows that say the same. */
export interface DistinctRow {
  key: string;
  /** As the first of them spells it. The two texts of a pair are on two lines. */
  text: string;
  /** The label that all of them with one agree on. */
  label?: string;
  /** Each label that they have. Of several spellings, the file's first. */
  labels: string[];
  /** Their places in the list that was given. */
  places: number[];
}

const MAX_SHARE_WITH_SEVERAL = 0.2;
const keys = new WeakMap<Subject, string>();

/** All that the model reads, with `text` in place of the subject's. */
export function wholeInput(subject: Subject, text = subject.text): string {
  return inputOf(text, subject).join('\n');
}

/** The same for texts that differ only in case, spacing or plain punctuation. */
export function textKey(subject: Subject, text = subject.text): string {
  const plain = (part: string) =>
    part
      .toLowerCase()
      .normalize()
      .replace(/[\s!?'"‘’“”]+|(?<!\d)[.,]|[.,](?!\d)/g, '') || part;
  return inputOf(text, subject).map(plain).join('\n');
}

/** Each text once, by its key, so that leaving a row out leaves no copy in. */
export function distinctRows(rows: readonly LabelledSubject[]): Map<string, DistinctRow> {
  const labelled = labelledRows(rows.map(({ label = null }, place) => ({ label, place })));
  const labelsByPlace = new Array<string | undefined>(rows.length);
  const spellings = new Map<string, string>();
  for (const { label, place } of labelled) {
    const spelling = spellings.get(label) ?? spellings.get(plainLabel(label)) ?? label;
    spellings.set(label, spelling).set(plainLabel(label), spelling);
    labelsByPlace[place] = spelling;
  }

  const distinct = new Map<string, DistinctRow>();
  rows.forEach((row, place) => {
    const key = keys.get(row) ?? textKey(row);
    keys.set(row, key);
    const known = distinct.get(key) ?? { key, text: wholeInput(row), labels: [], places: [] };
    distinct.set(key, known);
    known.places.push(place);
    const label = labelsByPlace[place];
    if (label === undefined || known.labels.includes(label)) return;
    known.label = known.labels.push(label) === 1 ? label : undefined;
  });
  return distinct;
}

export function hasLabelLists(rows: readonly LabelledSubject[]): boolean {
  return rows.filter(({ label }) => label?.includes(', ')).length > rows.length * MAX_SHARE_WITH_SEVERAL;
}
