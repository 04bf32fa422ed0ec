import { badInput } from '../../errors';
import {
  type ColumnChoice,
  HOW_TO_CHOOSE,
  isLabelColumn,
  isTextColumn,
  MAX_GUESSED_LABEL_WORDS,
  sampleOf,
} from '../columns';
import type { RawRecord, Table } from '../records';
import { columnsOf, layoutOf, recordOf, valueOf } from './nestedRecords';
import { readRasa } from './rasa';
import { type Fields, type Row, type Shape, shapeOf } from './shapes';
import { isContainer, isObject, listAt, notInList, type Path, type Tree, valueAt } from './tree';

/** How far down a list of rows is looked for. */
const MAX_WRAPPERS = 4;
/** More keys than this are labels, not columns. */
const MAX_ZIPPED_COLUMNS = 50;
/** Keys that say what a list is, and so are no label. */
const LIST_NAME = /^(?:data|rows|examples|samples|texts|sentences|utterances|patterns|phrases)$/i;
const SPLIT_NAME = /(?:^|[-_])(?:train(?:ing)?|test|val(?:id(?:ation)?)?|dev|eval)(?:[-_]|$)/i;

interface List {
  path: Path;
  rows: Row[];
}

/** Finds the rows of a JSON or YAML document. */
export function readDocument(tree: Tree, syntax: string, choice: ColumnChoice): Table {
  const root = tree.value;
  if (listAt(root, 'nlu').some(isObject)) return readRasa(tree);
  const zipped = zippedRows(root);
  const rows = zipped ?? squadRows(root) ?? listedRows(root, choice);
  if (typeof rows === 'string')
    return { format: syntax, isRecognised: false, columns: [], records: [], whyEmpty: rows };

  const sample = sampleOf(rows);
  const { shape, ...layout } = layoutOf(sample);
  const records = rows.map((row): RawRecord => {
    const append = (copy: string) => {
      if (zipped) throw notInList();
      return tree.appendAfter(row.path, copy);
    };
    return { ...recordOf(row, shape, tree.spanAt(row.path), () => tree), append };
  });
  // Settings files have a "message" or a "body" too, but deep down or only here and there.
  const isPlainRow = ({ path, value }: Row) =>
    path.length > 0 &&
    Array.isArray(valueAt(root, ...path.slice(0, -1))) &&
    (path.length <= 2 || path[0] === 'rasa_nlu_data') &&
    isObject(value) &&
    columnsOf(value).some((column) => isTextColumn(column));
  const isRecognised =
    Boolean(shape.format ?? zipped) || sample.filter(isPlainRow).length > sample.length / 2;
  return { ...layout, format: shape.format ?? syntax, isRecognised, records };
}

function itemsOf({ path, value }: Row, ...keys: Path): Row[] {
  const holder = valueAt(value, ...keys);
  return Object.entries(isContainer(holder) ? holder : {})
    .filter(([, item]) => item !== null)
    .map(([key, item]) => ({ path: [...path, ...keys, key], value: item }));
}

/** The row's own strings and numbers, for the rows within it. */
function fieldsOf(row: Row): Fields {
  return Object.fromEntries(
    itemsOf(row).flatMap(({ path, value }) =>
      isContainer(value) ? [] : [[path.at(-1) ?? '', { value: valueOf(value), path }]],
    ),
  );
}

/** A list for each column, or pandas' default of an object for each. */
function zippedRows(root: unknown): Row[] | undefined {
  if (!isObject(root) || !Object.values(root).every(isContainer)) return undefined;
  const names = Object.keys(root);
  // "text" and "question" may just as well be labels, each with its list of texts.
  const holdsLabels = (name: string) =>
    isLabelColumn(name) &&
    listAt(root, name).every(
      (label) => typeof label !== 'string' || label.split(' ').length <= MAX_GUESSED_LABEL_WORDS,
    );
  const isColumn = (name: string) =>
    isObject(root[name]) || names.some(holdsLabels) || (name === 'text' && names.length <= 2);
  const text =
    names.length <= MAX_ZIPPED_COLUMNS && names.find((name) => isTextColumn(name) && isColumn(name));
  const texts = text ? itemsOf({ path: [], value: root }, text) : [];
  if (texts.length === 0 || texts.some(({ value }) => isContainer(value))) return undefined;
  if (new Set(names.map((name) => Object.keys(root[name] ?? {}).length)).size > 1)
    throw badInput(`The columns ${names.join(', ')} differ in length. Give each row all of them.`);
  return texts.map(({ path }) => {
    const fieldIn = (name: string) => {
      const place = path.with(0, name);
      return [name, { value: valueOf(valueAt(root, ...place)), path: place }] as const;
    };
    return { path, value: {}, outer: Object.fromEntries(names.map(fieldIn)) };
  });
}

function squadRows(root: unknown): Row[] | undefined {
  const top = { path: [], value: root };
  const questions = (Array.isArray(root) ? itemsOf(top) : itemsOf(top, 'data'))
    .flatMap((article) => itemsOf(article, 'paragraphs'))
    .flatMap((paragraph) => {
      const outer = { context: { value: undefined }, ...fieldsOf(paragraph) };
      return itemsOf(paragraph, 'qas').map((question) => ({ ...question, outer }));
    });
  return questions.length > 0 ? questions : undefined;
}

/** The rows, or why there are none. */
function listedRows(root: unknown, choice: ColumnChoice): Row[] | string {
  const top = { path: [], value: root };
  const textColumnsOf = (rows: Row[]) => {
    const { shape, columns } = layoutOf(sampleOf(rows));
    return shape.format ? [shape.format] : columns.filter((column) => isTextColumn(column, choice));
  };
  const hasText = ({ value }: Row) =>
    isObject(value) &&
    Object.keys(value).some((key) => isTextColumn(key, choice) && !isContainer(value[key]));
  // Records by their ids may have lists of their own, such as entities.
  if (isObject(root) && itemsOf(top).length > 0 && itemsOf(top).every(hasText)) return itemsOf(top);

  // A lone row has lists of its own, such as a chat's messages.
  const { format, hidden }: Shape = isObject(root) ? shapeOf([top]) : {};
  const lists = listsIn(top).filter(({ path }) => !hidden?.test(`${path.join('.')}.`));
  const ofRecords = lists.filter(({ rows }) => rows.some(({ value }) => isContainer(value)));
  if (format && ofRecords.length === 0) return [top];

  const unfolded = ofRecords.map(({ path, rows }) => ({ path, rows: rows.flatMap(unfold) }));
  const withText = unfolded.filter(({ rows }) => textColumnsOf(rows).length > 0);
  if (withText.length > 0) return joined(withText, textColumnsOf, 'group');

  // As in {"greeting": ["hello"], "farewell": ["bye"]}, but not a package's "keywords".
  const ofTexts = lists.filter((list) => !ofRecords.includes(list));
  const named = ofTexts.filter(({ path }) => LIST_NAME.test(path.at(-1) ?? 'data'));
  const isAmongLists = ({ path }: List) =>
    itemsOf(top, ...path.slice(0, -1)).every(({ value }) => Array.isArray(value));
  // Among many labels, one may happen to be called "data".
  const areLabels = ofTexts.length > 2 && haveOneParent(ofTexts);
  if (named.length > 0 && !areLabels) return joined(named, () => ['text'], 'label');
  if (unfolded.length > 0) return joined(unfolded, (rows) => layoutOf(sampleOf(rows)).columns, 'group');
  if (ofTexts[0] && (named.length > 0 || isAmongLists(ofTexts[0])))
    return joined(ofTexts, () => ['text'], 'label');

  // Records by their ids, or a lone record.
  if (itemsOf(top).some(hasText)) return itemsOf(top);
  return hasText(top) ? [top] : 'It holds no list of rows. Write one such as [{"text": "…", "label": "…"}].';
}

function haveOneParent(lists: List[]): boolean {
  return new Set(lists.map(({ path }) => path.slice(0, -1).join('.'))).size === 1;
}

function listsIn(holder: Row): List[] {
  const rows = holder.path.length <= MAX_WRAPPERS ? itemsOf(holder) : [];
  if (!Array.isArray(holder.value)) return rows.flatMap(listsIn);
  return rows.length > 0 ? [{ path: holder.path, rows }] : [];
}

/** A record such as {"tag": "greeting", "patterns": ["hello", "hi"]} is a row for each text. */
function unfold(row: Row): Row[] {
  const keys = isObject(row.value) ? Object.keys(row.value) : [];
  const key = keys.find((name) => LIST_NAME.test(name) && Array.isArray(valueOf(valueAt(row.value, name))));
  if (!key || keys.some((name) => name !== key && isTextColumn(name))) return [row];
  const outer = fieldsOf(row);
  return itemsOf(row, key).map((text) => ({ ...text, outer }));
}

/** Lists that have a column in common are one data set, and the key above each becomes a column too. */
function joined(lists: List[], columnsIn: (rows: Row[]) => string[], keyColumn: string): Row[] | string {
  const [first = [], ...others] = lists.map(({ rows }) => columnsIn(rows));
  if (others.length > 0 && !first.some((column) => others.every((columns) => columns.includes(column)))) {
    const names = lists.slice(0, 5).map(({ path }) => path.join('.'));
    return `It holds lists of different kinds (${names.join(', ')}). To choose one by its text column, ${HOW_TO_CHOOSE}`;
  }
  const areSiblings = others.length > 0 && haveOneParent(lists);
  const keyOf = ({ path }: List) =>
    (areSiblings ? path.at(-1) : undefined) ??
    path.findLast((key) => !LIST_NAME.test(key)) ??
    (others.length > 0 ? path[0] : undefined);
  const column = lists.every((list) => SPLIT_NAME.test(keyOf(list) ?? '')) ? 'split' : keyColumn;
  return lists.flatMap((list) => {
    const value = keyOf(list);
    if (value === undefined || (others.length === 0 && column !== 'label')) return list.rows;
    return list.rows.map((row) =>
      valueAt(row.value, column) === undefined
        ? { ...row, outer: { [column]: { value }, ...row.outer } }
        : row,
    );
  });
}
