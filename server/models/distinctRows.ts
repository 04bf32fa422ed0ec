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
  /** Their places in the list that was given, by label. Of a label's spellings, the first is used. */
  copies: { label?: string; places: number[] }[];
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

/** Working these out is most of the time that `distinctRows` takes. */
export function rememberedKey(row: Subject): string {
  const key = keys.get(row) ?? textKey(row);
  keys.set(row, key);
  return key;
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
    const key = rememberedKey(row);
    const known = distinct.get(key) ?? { key, text: wholeInput(row), label: undefined, copies: [] };
    distinct.set(key, known);
    const label = labelsByPlace[place];
    const alike = known.copies.find((copies) => copies.label === label);
    if (alike) alike.places.push(place);
    else {
      if (label !== undefined)
        known.label = known.copies.some((other) => other.label !== undefined) ? undefined : label;
      known.copies.push({ label, places: [place] });
    }
  });
  return distinct;
}

export function hasLabelLists(rows: readonly LabelledSubject[]): boolean {
  return rows.filter(({ label }) => label?.includes(', ')).length > rows.length * MAX_SHARE_WITH_SEVERAL;
}
