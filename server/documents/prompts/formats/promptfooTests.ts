import { badInput, FlipwordError } from '../../../errors';
import { isObject, keysAt, listAt, type Path, scalarOf, type Tree, valueAt } from '../../formats/tree';
import { lineEndingAt } from '../../lines';
import type { Notice, RawRecord } from '../../records';
import { caseRecord, type Given, givenAt, givenInFile, valueGivenAt, withNamedFiles } from '../caseRecords';
import type { NamedFiles } from '../namedFiles';
import type { CaseDefaults } from '../prompt';
import { textOf } from '../settings';
import { assertionsAt, FILE_URL } from './promptfooAssertions';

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

export function isTest(value: unknown): boolean {
  return isObject(valueAt(value, 'vars')) || listAt(value, 'assert').some((each) => textOf(each, 'type'));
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
  try {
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
  } catch (error) {
    if (!(error instanceof FlipwordError)) throw error;
    return [{ span, fault: `cannot be used. ${error.message}` }];
  }
}
