import { badInput } from '../errors';
import { mean } from '../numbers';
import type { Table } from './records';

export interface ColumnChoice {
  textColumn?: string;
  /** `null` says that the file has no labels. */
  labelColumn?: string | null;
  /** Columns that each row must have, for work on several texts at once. The first is the text column. */
  fields?: string[];
}

// Likeliest first.
const TEXT_NAMES = (
  'text sentence review review_text comment_text full_text tweet utterance message comment content ' +
  'body query question input prompt document feedback'
).split(' ');
const LABEL_NAMES =
  'label labels gold_label gold class target sentiment polarity intent category topic emotion y rating stars score'.split(
    ' ',
  );
/** As in airline_sentiment, but not predicted_label. */
const LABEL_SUFFIX = /(?<!(?:pred(?:icted)?|model))_(?:label|class|sentiment|intent|category)$/;
const NOT_A_LABEL = /(?:^|_)(?:id|idx|index|split|date|time|pred|predicted|prediction)(?:_|$)/;

const PAIRS = [
  ['premise', 'hypothesis'],
  ['sentence1', 'sentence2'],
  ['question1', 'question2'],
  ['text_a', 'text_b'],
];
const HOW_TO_CHOOSE = 'name it with --text-column, or "textColumn" in flipword.json.';

const SAMPLE_ROWS = 200;
const MAX_GUESSED_LABEL_LENGTH = 40;
const MAX_GUESSED_LABEL_WORDS = 3;

export function isNumber(value: string): boolean {
  return value.trim() !== '' && Number.isFinite(Number(value));
}

export function isFamiliarColumn(
  name: string,
  { textColumn, labelColumn, fields = [] }: ColumnChoice,
): boolean {
  // A column chosen by its number says nothing about whether a row is a header.
  const chosen = [textColumn, labelColumn, ...fields].flatMap((column) =>
    column && !isNumber(column) ? [plain(column)] : [],
  );
  return [...TEXT_NAMES, ...LABEL_NAMES, ...chosen].includes(plain(name));
}

/** Takes the user's choice, else a familiar name, else goes by what the columns hold. */
export function chooseColumns({ columns, records }: Table, choice: ColumnChoice) {
  const step = Math.ceil(records.length / SAMPLE_ROWS);
  const sample = records.flatMap((record, row) =>
    'cells' in record && row % step === 0 ? [record.cells] : [],
  );
  const valuesOf = (column: string) => sample.flatMap((cells) => cells.get(column)?.value.trim() || []);

  const fields = choice.fields?.map((name): [string, string] => [name, findColumn(columns, name)]);
  const chosen = choice.fields?.[0] ?? choice.textColumn;
  const textColumn = chosen ? findColumn(columns, chosen) : guessText(columns, valuesOf);
  const others = columns.filter(
    (column) => column !== textColumn && !fields?.some(([, field]) => field === column),
  );
  if (choice.labelColumn === null) return { textColumn, fields };
  const labelColumn = choice.labelColumn
    ? findColumn(columns, choice.labelColumn)
    : guessLabel(others, valuesOf);
  return { textColumn, labelColumn, fields };
}

type ValuesOf = (column: string) => string[];

function guessText(columns: string[], valuesOf: ValuesOf): string {
  const pair = PAIRS.map((names) => names.flatMap((name) => byName(columns, [name]) ?? [])).find(
    ({ length }) => length > 1,
  );
  if (pair) {
    throw badInput(
      `"${pair.join('" and "')}" are a sentence pair, and Flipword gives a model one text. If yours reads just one of them, ${HOW_TO_CHOOSE}`,
    );
  }
  const wordy = columns.filter((column) => valuesOf(column).some((value) => /\p{L}/u.test(value)));
  const meanWords = (column: string) =>
    mean(valuesOf(column).map((value) => value.split(' ').length + value.length / 100));
  const guess =
    byName(wordy, TEXT_NAMES) ??
    byName(
      columns.filter((column) => valuesOf(column).length === 0),
      TEXT_NAMES,
    ) ??
    wordy
      .filter(
        (column) =>
          meanWords(column) >= 3 || !(LABEL_NAMES.includes(plain(column)) || NOT_A_LABEL.test(plain(column))),
      )
      .sort((a, b) => meanWords(b) - meanWords(a))[0] ??
    byName(columns, TEXT_NAMES);
  if (!guess) throw badInput(`No column holds text. If one does, ${HOW_TO_CHOOSE}`);
  return guess;
}

/** An unfamiliar column is taken for the label only if no other could be. */
function guessLabel(columns: string[], valuesOf: ValuesOf): string | undefined {
  const named = byName(columns, LABEL_NAMES) ?? columns.find((column) => LABEL_SUFFIX.test(plain(column)));
  if (named) return named;
  const candidates = columns.filter((column) => {
    const values = valuesOf(column);
    return (
      values.length > 0 &&
      !NOT_A_LABEL.test(plain(column)) &&
      new Set(values).size <= Math.max(2, values.length * 0.7) &&
      values.every(
        (value) =>
          value.length <= MAX_GUESSED_LABEL_LENGTH && value.split(' ').length <= MAX_GUESSED_LABEL_WORDS,
      )
    );
  });
  return candidates.length === 1 ? candidates[0] : undefined;
}

function findColumn(columns: string[], wanted: string): string {
  const found = columns.includes(wanted)
    ? wanted
    : (byName(columns, [plain(wanted)]) ?? columns[Number(wanted) - 1]);
  if (!found) throw badInput(`There is no column "${wanted}". Choose one of: ${columns.join(', ')}.`);
  return found;
}

function byName(columns: string[], names: string[]): string | undefined {
  return names.flatMap((name) => columns.filter((column) => plain(column) === name))[0];
}

/** "Review Text", "reviewText" and "review_text" are one name. */
function plain(name: string): string {
  return name
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();
}
