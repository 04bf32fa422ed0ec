import { labelledRows, plainLabel } from './labelNames';
import { inputOf, type Subject } from './model';
import { MAX_CHARACTERS } from './sentenceModel';

export interface LabelledSubject extends Subject {
  label?: string | null;
}

/** The rows that say the same. */
export interface DistinctRow {
  key: string;
  first: LabelledSubject;
  /** The `wholeInput` of the first. */
  text: string;
  /** The label that all of them with one agree on. */
  label?: string;
  /** Their places in the list that was given, by label. Of a label's spellings, the first is used. */
  copies: { label?: string; places: number[] }[];
}

const MAX_SHARE_WITH_SEVERAL = 0.2;
const keys = new WeakMap<Subject, string>();

/** What the sentence model is given. A long text of a pair leaves room for the other. */
export function wholeInput(subject: Subject): string {
  const [first = '', second] = inputOf(subject.text, subject);
  if (second === undefined) return first;
  return `${first.slice(0, MAX_CHARACTERS - 1 - Math.min(second.length, MAX_CHARACTERS / 2))}\n${second}`;
}

/** The same for texts that differ only in case, spacing or plain punctuation. What stands between digits is kept. */
export function textKey(subject: Subject, text = subject.text): string {
  const plain = (part: string) =>
    part
      .toLowerCase()
      .normalize()
      .replaceAll('’', "'")
      .replace(/[\s!?"“”.,]+/g, (gap, start: number, whole: string) =>
        /\d\d/.test(whole.charAt(start - 1) + whole.charAt(start + gap.length)) ? gap.trim() || ' ' : '',
      ) || part;
  return inputOf(text, subject)
    .map((part) => plain(part).replaceAll('\n', ' '))
    .join('\n');
}

/** The same for every spelling of a label, and every order of a list of them. */
export function labelKey(label: string): string {
  return label.split(', ').map(plainLabel).sort().join(', ');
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
    const spelling = spellings.get(label) ?? spellings.get(labelKey(label)) ?? label;
    if (!spellings.has(label)) spellings.set(label, spelling).set(labelKey(label), spelling);
    labelsByPlace[place] = spelling;
  }

  const distinct = new Map<string, DistinctRow>();
  rows.forEach((row, place) => {
    const key = rememberedKey(row);
    const known = distinct.get(key) ?? {
      key,
      first: row,
      text: wholeInput(row),
      label: undefined,
      copies: [],
    };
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
