import { badInput, FlipwordError } from '../../../errors';
import type { Span } from '../../../text/spans';
import { isObject, keysAt, listAt, type Path, scalarOf, type Tree, valueAt } from '../../formats/tree';
import { lineEndingAt } from '../../lines';
import type { Notice, RawRecord, SoundRecord } from '../../records';
import { caseRecord, type Given, givenAt, givenInFile, valueGivenAt, withNamedFiles } from '../caseRecords';
import type { NamedFiles } from '../namedFiles';
import type { CaseDefaults } from '../prompt';
import { textOf } from '../settings';
import { assertionsAt, assertionsInCells, FILE_URL } from './promptfooAssertions';

const MAX_COMBINATIONS = 1000;

/** With one of these, an assertion that fails on the reply as it is may not fail the test. */
const UNCHECKABLE = [
  ['options', 'transform'],
  ['options', 'postprocess'],
  ['assertScoringFunction'],
  ['threshold'],
];
const IGNORED = [
  ['options', 'transformVars'],
  ['options', 'prefix'],
  ['options', 'suffix'],
];

const TEST_KEY = /^(?:vars|assert\w*|description|metadata|options|threshold|provider\w*|prompts)(?:\.|$)/;

/** Whether a row with these keys, or dotted paths, is a test. Another data set may have "vars" too, beside its text. */
export function areKeysOfTest(keys: string[]): boolean {
  return keys.some((key) => /^(?:vars|assert)\b/.test(key)) && keys.every((key) => TEST_KEY.test(key));
}

/** What a test or `defaultTest` gives, with its lists not yet spread. */
export function testAt(tree: Tree, path: Path, files: NamedFiles, inherited?: CaseDefaults) {
  const test = valueAt(tree.value, ...path);
  const noticesOf = (places: Path[], consequence: string): Notice[] =>
    places
      .filter((place) => valueAt(test, ...place))
      .map((place) => ({
        span: tree.spanAt([...path, ...place]),
        message: `Flipword does not apply "${place.at(-1) ?? ''}"${consequence}.`,
      }));
  const obstacles = noticesOf(UNCHECKABLE, ', so the assertions that it bears on are left out');
  const isUnchecked = obstacles.length > 0 || inherited?.isUnchecked === true;
  const { assertions, notices } = isUnchecked
    ? { assertions: [], notices: obstacles }
    : assertionsAt(tree, path, files);

  const place = [...path, 'vars'];
  const named = textOf(test, 'vars')?.replace(FILE_URL, '$1');
  const given = named ? givenInFile(named, tree.spanAt(place), files) : givenAt(tree, place);
  const keepsLists =
    scalarOf(valueAt(test, 'options', 'disableVarExpansion')) === 'true' || inherited?.keepsLists === true;
  return { given, assertions, isUnchecked, keepsLists, notices: [...notices, ...noticesOf(IGNORED, '')] };
}

/** A row for each way to take one text from each of the test's lists. */
export function recordsOfTest(
  tree: Tree,
  path: Path,
  files: NamedFiles,
  defaults?: CaseDefaults,
): RawRecord[] {
  const span = tree.spanAt(path);
  return orBroken(span, () => {
    if (!isObject(valueAt(tree.value, ...path)))
      throw badInput('Write a test such as {"vars": {"input": "…"}}.');
    const { given, keepsLists, notices, ...checking } = testAt(tree, path, files, defaults);
    const vars = [...path, 'vars'];
    const lists = [...given].flatMap(([name, { value }]) =>
      !keepsLists && typeof listAt(value)[0] === 'string' && listAt(tree.value, ...vars, name).length > 0
        ? name
        : [],
    );
    let rows: { given: Given; item: Path }[] = [{ given, item: path }];
    for (const name of lists) {
      const items = keysAt(tree.value, ...vars, name).map((key) => [...vars, name, key]);
      if (rows.length * items.length > MAX_COMBINATIONS)
        throw badInput(`Its lists make over ${MAX_COMBINATIONS.toLocaleString('en')} cases. Split it.`);
      rows = rows.flatMap((row) =>
        items.map((item) => ({ item, given: new Map(row.given).set(name, valueGivenAt(tree, item)) })),
      );
    }
    return rows.map((row, index) => {
      // With one list, each of its items is a row.
      const own = lists.length === 1 ? row.item : path;
      return {
        ...caseRecord(tree.spanAt(own), withNamedFiles(row.given, FILE_URL, files)),
        ...checking,
        notices: index === 0 ? notices : [],
        append(copy) {
          if (lists.length > 1)
            throw badInput('This test makes a case of each mix of its lists, so add one by hand.');
          if (own.length > 0) return tree.appendAfter(own, copy);
          return { start: span.end, end: span.end, replacement: lineEndingAt(tree.source, span.end) + copy };
        },
      };
    });
  });
}

/** A test that is a row of a table. */
export function recordOfTestRow(
  record: SoundRecord,
  columns: string[],
  source: string,
  files: NamedFiles,
  defaults?: CaseDefaults,
): RawRecord[] {
  const { span } = record;
  return orBroken(span, () => {
    const cells = columns
      .filter((name) => !name.startsWith('__'))
      .map((name) => {
        const text = scalarOf(record.get(name));
        return [name, { value: text, text, cell: () => record.cellOf(name, source) }] as const;
      });
    const given = withNamedFiles(new Map(cells), FILE_URL, files);
    const { assertions, notices } = assertionsInCells(record, defaults?.isUnchecked ? [] : columns);
    for (const column of ['__prefix', '__suffix', '__threshold'].filter((name) => record.get(name)))
      notices.push({ span, message: `Flipword does not apply "${column}".` });
    return [{ ...caseRecord(span, given), append: record.append, assertions, notices }];
  });
}

/** A test that cannot be read spoils no other. */
function orBroken(span: Span, read: () => RawRecord[]): RawRecord[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FlipwordError)) throw error;
    return [{ span, fault: `cannot be used. ${error.message}` }];
  }
}
