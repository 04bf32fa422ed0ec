// Reads a file of behaviour tests. Each mistake is reported with its line, and before any model is opened.
import { BUILT_IN_LISTS, sweepTemplatesOf } from '../analyses/behaviour/lists';
import { starterText } from '../analyses/behaviour/starter';
import { listOf, type Lists, slotsIn } from '../analyses/behaviour/templates';
import { type BehaviourTest, CHANGE_KEYS, EXPECTATION_KEYS } from '../analyses/behaviour/test';
import { readTextFile } from '../documents/file';
import {
  isObject,
  listAt,
  NUMBER_OR_BOOLEAN,
  type Path,
  type Tree,
  valueAt,
} from '../documents/formats/tree';
import { yamlTree } from '../documents/formats/yaml';
import { lineNumberAt } from '../documents/lines';
import { badInput, messageOf } from '../errors';
import type { Span } from '../text/spans';
import { behaviourSchema, DEFAULTS, type WrittenSuite, type WrittenTest } from './behaviourSchema';

/** Any other value stays as it is spelt, so 007 in a list is not 7. */
const TYPED_KEYS = ['version', 'samples', 'variants', 'maxFailureRate', 'tolerance', 'skipUnsuited'];
const LIST_NAME = /^(?!\p{Lu})\p{L}[\p{L}_-]*$/u;
const TEMPLATE_KEYS = ['template', 'pairedWith', 'becomes', 'append', 'prepend'] as const;

export interface SuiteTest extends BehaviourTest {
  span?: Span;
  /** From 1. */
  line?: number;
}

export interface BehaviourSuite extends Pick<WrittenSuite, 'model' | 'prompt' | 'labels' | 'skipUnsuited'> {
  /** None for the starter suite. */
  file?: string;
  lists: Lists;
  tests: SuiteTest[];
}

/** Makes the error for a mistake under these keys of a test. */
type Complain = (problem: string, ...keys: string[]) => Error;

/** `source` is the file's text, where an editor holds a newer one than the disk. */
export function readBehaviour(file: string, source = readTextFile(file)): BehaviourSuite {
  const tree = treeOf(file, source);
  const lineAt = (path: Path): number => {
    if (path.length === 0) return 1;
    const isWritten = (valueAt(tree.value, ...path) ?? null) !== null;
    return isWritten ? lineNumberAt(source, tree.spanAt(path).start) : lineAt(path.slice(0, -1));
  };
  const mistake = (path: Path, problem: string) =>
    badInput(`${file} has a mistake on line ${lineAt(path)}: ${problem}`);

  // A file with nothing in it is a list of no documents.
  const root = Array.isArray(tree.value) && tree.value.length === 0 ? {} : tree.value;
  if (!isObject(root))
    throw badInput(
      `${file} has no "tests". To test its rows, name it as "data" in a test of a .behave.yml file.`,
    );
  for (const part of [root, ...listAt(root, 'tests')].filter(isObject)) {
    for (const key of TYPED_KEYS) {
      const spelt = part[key];
      if (typeof spelt === 'string' && NUMBER_OR_BOOLEAN.test(spelt))
        part[key] = Number.isNaN(Number(spelt)) ? /true/i.test(spelt) : Number(spelt);
    }
  }
  const { data, error } = behaviourSchema.safeParse(root);
  if (error) {
    const [issue] = error.issues;
    const path = issue?.path.map(String) ?? [];
    const [stray] = issue?.code === 'unrecognized_keys' ? issue.keys : [];
    if (stray !== undefined)
      throw mistake([...path, stray], `there is no key "${stray}" here. Correct or remove it.`);
    throw mistake(
      path,
      `${path.findLast((key) => !/^\d+$/.test(key)) ?? 'the file'}: ${issue?.message ?? ''}.`,
    );
  }

  const lists = new Map(Object.entries(data.lists ?? {}));
  const odd = [...lists.keys()].find((list) => !LIST_NAME.test(list));
  if (odd !== undefined) throw mistake(['lists', odd], notListName(odd));
  const tests = (data.tests ?? []).map((written, index) => {
    const path = ['tests', String(index)];
    const test = testOf(written, lists, (problem, ...keys) => mistake([...path, ...keys], problem), data);
    return { ...test, span: tree.spanAt(path), line: lineAt(path) };
  });
  const { model, prompt, labels, skipUnsuited } = data;
  return { file, model, prompt, labels, skipUnsuited, lists, tests };
}

export function starterSuite(): BehaviourSuite {
  const { lists, tests, skipUnsuited } = readBehaviour('The starter suite', starterText());
  return { lists, skipUnsuited, tests: tests.map((test) => ({ ...test, span: undefined, line: undefined })) };
}

function notListName(name: string): string {
  return `"${name}" cannot name a list. Use letters, and start with a small one.`;
}

function treeOf(file: string, source: string): Tree {
  try {
    return yamlTree(source);
  } catch (error) {
    const hint = source.includes('{')
      ? ' A template needs quotes if it starts with "{" or is inside [ ].'
      : '';
    throw badInput(`${file}: ${messageOf(error)}${hint}`, error);
  }
}

/** Checks a test as it was written, and gives it its defaults. */
export function testOf(
  written: WrittenTest,
  lists: Lists,
  complain: Complain,
  file: WrittenSuite = {},
): BehaviourTest {
  const { sweep, data, vary, pairedWith = '' } = written;
  checkKeys(written, complain);
  const known = [...new Set([...lists.keys(), ...BUILT_IN_LISTS.keys()])];
  const noList = (list: string) =>
    `there is no list "${list}". Add it to "lists", or choose one of: ${known.join(', ')}.`;
  if (sweep !== undefined && !LIST_NAME.test(sweep)) throw complain(notListName(sweep), 'sweep');
  if (sweep !== undefined && !known.includes(sweep)) throw complain(noList(sweep), 'sweep');

  const template = written.template ?? (sweep === undefined ? [] : sweepTemplatesOf(sweep));
  for (const key of TEMPLATE_KEYS) {
    for (const [index, each] of [written[key] ?? []].flat().entries()) {
      let slots: string[];
      try {
        slots = slotsIn(each);
      } catch (error) {
        throw complain(messageOf(error), key, String(index));
      }
      const unknown = slots.map(listOf).find((list) => !known.includes(list));
      if (unknown !== undefined) throw complain(noList(unknown), key, String(index));
    }
  }
  const needed = sweep ?? vary;
  const lacking = template.findIndex(
    (each) => needed !== undefined && !slotsIn(each, pairedWith).includes(needed),
  );
  if (lacking >= 0)
    throw complain(`the template has no slot {${needed ?? ''}}. Add it.`, 'template', String(lacking));

  // A sweep puts every value into each of its texts, and only measures unless it is given a rate.
  const usual =
    sweep === undefined
      ? { samples: file.samples ?? DEFAULTS.samples, maxFailureRate: file.maxFailureRate ?? 0 }
      : { samples: Math.max(DEFAULTS.sweepSamples, template.length), maxFailureRate: 1 };
  const changeName = written.change ?? CHANGE_KEYS.find((key) => written[key] !== undefined);
  return {
    name:
      sweep === undefined ? (template[0] ?? [data, changeName].filter(Boolean).join(': ')) : `Every ${sweep}`,
    capability: 'General',
    variants: file.variants ?? DEFAULTS.variants,
    ...usual,
    ...written,
    template,
  };
}

function checkKeys(written: WrittenTest, complain: Complain): void {
  const given = (keys: readonly (keyof WrittenTest)[]) => keys.filter((key) => written[key] !== undefined);
  const rivals: (readonly (keyof WrittenTest)[])[] = [
    [...CHANGE_KEYS, 'sweep'],
    [...EXPECTATION_KEYS, 'sweep'],
    ['expect', 'sweep', 'tolerance'],
    ...(['template', 'pairedWith', 'vary', 'becomes', 'sweep'] as const).map((key) => ['data', key] as const),
  ];
  for (const [first = '', second] of rivals.map(given))
    if (second) throw complain(`"${first}" and "${second}" do not go together. Keep one of them.`, second);
  if (written.sweep !== undefined) return;
  if (written.score !== undefined) throw complain('"score" is for a sweep. Remove it.', 'score');
  if (given(['template', 'data']).length === 0)
    throw complain('this test has no texts. Give it a "template" or "data".');
  if (given([...CHANGE_KEYS, 'expect']).length === 0)
    throw complain(`this test needs "expect", or a change to make: ${CHANGE_KEYS.join(', ')}.`);
}
