import { badInput, FlipwordError } from '../errors';
import { mean } from '../numbers';
import type { CaseDefaults } from './prompts/prompt';
import type { Table, Value } from './records';

export interface ColumnChoice {
  /** A name, a dotted path such as `data.text`, or a number from 1. */
  textColumn?: string;
  /** A list names one 0/1 column for each label. `null` says that the file has no labels. */
  labelColumn?: string | string[] | null;
  /** Two columns that a model reads together. `null` reads one text, even from a familiar pair. */
  pair?: [string, string] | null;
  /** Columns that each row must have, for work on several texts at once. The first is the text column. */
  fields?: string[];
  /** A prompt's variables. Each row is then a case, with the values of the columns that have these names. */
  variables?: string[];
  /** What that prompt's file gives to every case. */
  defaults?: CaseDefaults;
  /** A promptfoo configuration, from whose folder a case's `file://` paths start. */
  namedBy?: string;
}

// Likeliest first.
const TEXT_NAMES = (
  'text texts sentence review review_text comment_text full_text tweet utterance message comment content ' +
  'body query question input prompt document feedback'
).split(' ');
const LABEL_NAMES = (
  'label labels gold_label gold class target sentiment polarity intent category topic emotion ' +
  'is_duplicate tag choice y rating stars score'
).split(' ');
/** As in airline_sentiment, but not predicted_label. */
const LABEL_SUFFIX = /(?<!(?:pred(?:icted)?|model))_(?:label|class|sentiment|intent|category)$/;
const NOT_A_LABEL = /(?:^|_)(?:id|idx|index|split|date|time|at|annotator|pred|predicted|prediction)(?:_|$)/;
/** A field within one of these is not the row's own text or label. */
const FOREIGN_PARENT = /(?:^|\.)(?:\d+|pred\w*|model)\./i;

const PAIRS = [
  ['premise', 'hypothesis'],
  ['sentence1', 'sentence2'],
  ['sentence_1', 'sentence_2'],
  ['sentence_a', 'sentence_b'],
  ['question1', 'question2'],
  ['text1', 'text2'],
  ['text_a', 'text_b'],
  ['text', 'text_pair'],
  ['question', 'sentence'],
  ['#1_string', '#2_string'],
];
const ANY_TEXT_NAMES = [...TEXT_NAMES, ...PAIRS.flat()];
export const HOW_TO_CHOOSE = 'name it with --text-column, or "textColumn" in flipword.json.';

const SAMPLE_ROWS = 2_000;
const MAX_COLUMNS_LISTED = 30;
const MAX_GUESSED_LABEL_LENGTH = 40;
export const MAX_GUESSED_LABEL_WORDS = 3;

export function isNumber(value: string): boolean {
  return value.trim() !== '' && Number.isFinite(Number(value));
}

export function isFamiliarColumn(
  name: string,
  { textColumn, labelColumn, pair, fields, variables }: ColumnChoice,
): boolean {
  // A column chosen by its number says nothing about whether a row is a header.
  const chosen = [textColumn, labelColumn, pair, fields, variables]
    .flat()
    .flatMap((column) => (column && !isNumber(column) ? [plain(column)] : []));
  return [...ANY_TEXT_NAMES, ...LABEL_NAMES, ...chosen].includes(plain(name)) || /^__expected/i.test(name);
}

/** Whether the user chose this column for the text or, if none was chosen, its name is familiar for one. */
export function isTextColumn(
  column: string,
  { fields, textColumn, pair, variables = [] }: ColumnChoice = {},
): boolean {
  const chosen = fields?.[0] ?? textColumn ?? pair?.[0];
  return (
    byName([column], chosen ? [plain(chosen)] : [...variables.map(plain), ...ANY_TEXT_NAMES]) !== undefined
  );
}

export function isLabelColumn(column: string): boolean {
  return LABEL_NAMES.includes(plain(column));
}

/** Rows from all through a file, which may be sorted. */
export function sampleOf<Row>(rows: Row[]): Row[] {
  const step = Math.ceil(rows.length / SAMPLE_ROWS);
  return rows.filter((_, index) => index % step === 0);
}

/** Takes the user's choice, else the format's, else a familiar name, else goes by what the columns hold. */
export function chooseColumns(table: Table, choice: ColumnChoice) {
  const { columns, records } = table;
  const defaults = table.defaults ?? defaultsOfQuestions(columns, choice) ?? {};
  const sample = sampleOf(records.filter((record) => 'get' in record));
  const valuesOf = (column: string) => sample.map(({ get }) => get(column));
  const find = (name: string) => findColumn(columns, name);

  const fields = choice.fields?.map((name): [string, string] => [name, find(name)]);
  const chosenText = fields?.[0]?.[1] ?? (choice.textColumn ? find(choice.textColumn) : undefined);
  const likelyPair: ColumnChoice['pair'] = choice.pair
    ? [find(choice.pair[0]), find(choice.pair[1])]
    : (defaults.pair ?? familiarPair(columns));
  const impliedText = [defaults.textColumn, likelyPair?.[1]].find(
    (column) => column && (!choice.pair || likelyPair?.includes(column)),
  );
  const variables = choice.variables ?? table.variables;
  const textsOf = (column: string) => textsIn(valuesOf(column));
  const textColumn =
    chosenText ?? variableToAttack(table, choice, textsOf) ?? impliedText ?? guessText(columns, textsOf);
  const pair =
    !fields && !variables && choice.pair !== null && likelyPair?.includes(textColumn)
      ? likelyPair
      : undefined;
  if (choice.pair && !fields && !variables && pair?.[0] === pair?.[1])
    throw badInput(`A pair is two different columns, and "${textColumn}", the text, must be one of them.`);

  const taken = [textColumn, ...(likelyPair ?? []), ...(fields ?? []).map(([, column]) => column)];
  const others = columns.filter((column) => !taken.includes(column) && !variables?.includes(column));
  const chooseLabel = ({ labelColumn }: ColumnChoice) => {
    if (labelColumn === null) return undefined;
    if (labelColumn) return typeof labelColumn === 'string' ? find(labelColumn) : labelColumn.map(find);
    if (variables && columns.includes('expected')) return 'expected';
    // In a format made for cases, no other column is a label.
    if (table.variables) return undefined;
    return (
      // A label that the user added beats the one that a format implies, such as a chat's reply.
      others.find((column) => defaults.labelColumn && /^(labels?|intent)$/i.test(column)) ??
      others.find((column) => column === defaults.labelColumn) ??
      guessLabel(others, (column) => textsIn(valuesOf(column).flat()))
    );
  };
  return { textColumn, labelColumn: chooseLabel(choice), pair, fields };
}

/** A flat file of questions is read as SQuAD is. */
function defaultsOfQuestions(columns: string[], { pair }: ColumnChoice): Table['defaults'] {
  const [question, context, answer] = ['question', 'context', 'answer'].map((name) =>
    byName(columns, [name]),
  );
  if (!question || !context || !(answer ?? pair)) return undefined;
  return { textColumn: question, labelColumn: answer, pair: [question, context] };
}

/** The variable with the most words. One that some cases leave to its default comes last. */
function variableToAttack(table: Table, choice: ColumnChoice, textsOf: ValuesOf): string | undefined {
  const { values = {} } = choice.defaults ?? table.promptFile?.defaults ?? {};
  const wordsIn = (column: string) =>
    textsOf(column)
      .join(' ')
      .match(/\p{L}\S*/gu)?.length ?? 0;
  const wordiest = (names: string[] = []) =>
    names
      .filter((name) => table.columns.includes(name) && name !== 'expected')
      .map((name) => ({ name, words: wordsIn(name) }))
      .filter(({ words }) => words > 0)
      .sort((a, b) => b.words - a.words)[0]?.name;
  const isLeftToDefault = (name: string) =>
    Object.hasOwn(values, name) && table.records.some((record) => 'get' in record && !record.get(name));
  const variables = choice.variables ?? table.variables;
  const found = wordiest(variables?.filter((name) => !isLeftToDefault(name))) ?? wordiest(variables);
  // A short variable, such as a language, does not displace a column that is plainly the text.
  const plainly = table.variables ? undefined : byName(table.columns, TEXT_NAMES);
  if (found && plainly && wordsIn(found) < MAX_GUESSED_LABEL_WORDS * textsOf(found).length)
    return wordiest([found, plainly]);
  if (found ?? !table.variables) return found;
  // A prompt with no variables is sent the case's text. Cases without any are broken rows, and no fault of the file.
  return wordiest(table.columns.filter((column) => !column.startsWith('__'))) ?? variables?.[0] ?? 'input';
}

function textsIn(values: Value[]): string[] {
  return values.flatMap((value) => (typeof value === 'string' && value.trim()) || []);
}

function familiarPair(columns: string[]): [string, string] | undefined {
  for (const names of PAIRS) {
    const [first, second] = names.map((name) => byName(columns, [name]));
    if (first && second) return [first, second];
  }
  return undefined;
}

/** A table of numbers, say: not so much broken as none of Flipword's business. */
export class NoText extends FlipwordError {}

type ValuesOf = (column: string) => string[];

function guessText(columns: string[], valuesOf: ValuesOf): string {
  const wordy = columns.filter((column) => valuesOf(column).some((value) => /\p{L}/u.test(value)));
  const meanWords = (column: string) =>
    mean(valuesOf(column).map((value) => value.split(' ').length + value.length / 100));
  const empty = columns.filter((column) => isTextColumn(column) && valuesOf(column).length === 0);
  const guess =
    byName(wordy, TEXT_NAMES) ??
    byName(empty, TEXT_NAMES) ??
    wordy
      .map((column) => ({ column, words: meanWords(column) }))
      .filter(
        ({ column, words }) => words >= 3 || !(isLabelColumn(column) || NOT_A_LABEL.test(plain(column))),
      )
      .sort((a, b) => b.words - a.words)[0]?.column ??
    byName(columns, TEXT_NAMES);
  if (!guess) throw new NoText('input', `No column holds text. If one does, ${HOW_TO_CHOOSE}`);
  return guess;
}

/** An unfamiliar column is taken for the label only if no other could be. */
function guessLabel(columns: string[], valuesOf: ValuesOf): string | undefined {
  const named = byName(columns, LABEL_NAMES) ?? columns.find((column) => LABEL_SUFFIX.test(plain(column)));
  if (named) return named;
  const possible = columns.filter(
    (column) => !NOT_A_LABEL.test(plain(column)) && !FOREIGN_PARENT.test(column),
  );
  const candidates = possible.filter((column) => {
    const values = valuesOf(column);
    // In a short file of bare [text, label] rows, no label need come twice. An id would have digits.
    const isBareLabel =
      possible.length === 1 && isNumber(column) && !values.some((value) => /\d/.test(value));
    return (
      values.length > 0 &&
      (isBareLabel || new Set(values).size <= Math.max(2, values.length * 0.7)) &&
      values.every(
        (value) =>
          value.length <= MAX_GUESSED_LABEL_LENGTH && value.split(' ').length <= MAX_GUESSED_LABEL_WORDS,
      )
    );
  });
  return candidates.length === 1 ? candidates[0] : undefined;
}

function findColumn(columns: string[], wanted: string): string {
  // `answers.0` is the first in the list `answers`.
  const found = [wanted, wanted.replace(/\.\d+$/, '')].some((name) => columns.includes(name))
    ? wanted
    : (byName(columns, [plain(wanted)]) ?? columns[Number(wanted) - 1]);
  if (found) return found;
  const listed = columns.slice(0, MAX_COLUMNS_LISTED).join(', ');
  const more = columns.length > MAX_COLUMNS_LISTED ? ` and ${columns.length - MAX_COLUMNS_LISTED} more` : '';
  throw badInput(`There is no column "${wanted}". Choose one of: ${listed}${more}.`);
}

/** The column with the earliest of `names`, else the nested field. */
function byName(columns: string[], names: string[]): string | undefined {
  const lastPart = (column: string) => (FOREIGN_PARENT.test(column) ? '' : column.replace(/.*\./, ''));
  for (const nameOf of [String, lastPart]) {
    const plainNames = columns.map((column) => plain(nameOf(column)));
    const name = names.find((known) => plainNames.includes(known));
    if (name) return columns[plainNames.indexOf(name)];
  }
  return undefined;
}

/** "Review Text", "reviewText" and "review_text" are one name. */
function plain(name: string): string {
  return name
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();
}
