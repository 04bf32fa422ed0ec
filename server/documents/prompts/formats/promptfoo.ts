import { keysAt, listAt, type Path, scalarOf, type Tree, typedAt, valueAt } from '../../formats/tree';
import type { Notice } from '../../records';
import { valuesOf, withNamedFiles } from '../caseRecords';
import type { Contents } from '../draft';
import { isCode, type NamedFiles } from '../namedFiles';
import type { CaseDefaults } from '../prompt';
import { modelsOf, parametersOf, textOf } from '../settings';
import { FILE_URL } from './promptfooAssertions';
import { promptsIn } from './promptfooPrompts';
import { areKeysOfTest, recordsOfTest, testAt } from './promptfooTests';

/** As in `openai:chat:gpt-4o` and `ollama:llama3:8b`. */
const PROVIDER =
  /^(?!file:|https?:|wss?:|webhook:)([\w-]+):(?:(?:chat|completion|responses|messages|text-generation):)?(.+)$/;

export function isPromptfoo(root: unknown): boolean {
  const keys = Array.isArray(root) ? [] : keysAt(root);
  const tests = [valueAt(root, 'tests')].flat();
  return (
    keys.includes('prompts') &&
    (['providers', 'targets', 'defaultTest'].some((key) => keys.includes(key)) ||
      tests.some((test) => areKeysOfTest(keysAt(test)) || FILE_URL.test(scalarOf(test) ?? '')))
  );
}

export function readPromptfoo(tree: Tree, files: NamedFiles): Contents {
  const { drafts, notices } = promptsIn(tree, files);
  const tell = (path: Path, message: string) => notices.push({ span: tree.spanAt(path), message });
  /** The items of a list, or the one value that stands in its place. */
  const itemsAt = (key: string): Path[] => {
    const value = valueAt(tree.value, key);
    return Array.isArray(value) ? keysAt(value).map((index) => [key, index]) : value ? [[key]] : [];
  };

  const providers = [...itemsAt('providers'), ...itemsAt('targets')].flatMap((path) => {
    const provider = providerOf(typedAt(tree, path));
    if (!provider) tell(path, 'This provider is left out, since it names no model.');
    return provider ?? [];
  });
  for (const key of ['scenarios', 'extensions'])
    if (valueAt(tree.value, key)) tell([key], `Flipword does not apply "${key}".`);

  const { defaults, notices: ofDefaults } = defaultsIn(tree, files);
  if (
    !defaults.keepsLists &&
    Object.values(defaults.values).some((value) => typeof listAt(value)[0] === 'string')
  )
    tell(
      ['defaultTest'],
      'A list here is taken as one value. Only the lists of a test make a case of each text.',
    );
  const tests = itemsAt('tests');
  let casesFile: string | undefined;
  const cases = tests.flatMap((path) => {
    const test = valueAt(tree.value, ...path);
    const name = (scalarOf(test) ?? textOf(test, 'path'))?.replace(FILE_URL, '$1');
    if (name === undefined) return recordsOfTest(tree, path, files, defaults);
    const leaveOut = (reason: string) => tell(path, `These tests are left out, since ${reason}.`);
    if (isCode(name)) leaveOut('Flipword never runs code');
    else if (name.includes('://')) leaveOut('they are not in a file of the project');
    else {
      const [only, ...others] = tests.length === 1 ? files.matching(name) : [];
      if (only && others.length === 0) casesFile = files.pathOf(only);
      else leaveOut('tests are read from one file at a time. Bind this one to the prompt as a data set');
    }
    return [];
  });

  return {
    format: 'promptfoo',
    drafts,
    models: providers.flatMap(({ models }) => models),
    parameters: providers[0]?.parameters ?? {},
    defaults,
    cases,
    casesFile,
    notices: [...notices, ...ofDefaults],
  };
}

/** An id, `{id, config}`, or `{[id]: {config}}`. */
function providerOf(entry: unknown) {
  const written = scalarOf(entry) ?? textOf(entry, 'id') ?? keysAt(entry)[0] ?? '';
  const [, provider, id] = (!isCode(written) && PROVIDER.exec(written)) || [];
  if (!id) return undefined;
  const config = valueAt(entry, 'config') ?? valueAt(entry, written, 'config');
  const host = textOf(config, 'apiHost');
  const path = provider === 'openai' ? '/v1' : '';
  const endpoint =
    textOf(config, 'apiBaseUrl') ?? (host && !/:\/\/|^\{\{/.test(host) ? `https://${host}${path}` : host);
  return {
    models: modelsOf({ provider, id, endpoint, apiVersion: textOf(config, 'apiVersion') }),
    parameters: parametersOf(config),
  };
}

function defaultsIn(tree: Tree, files: NamedFiles): { defaults: CaseDefaults; notices: Notice[] } {
  const name = textOf(tree.value, 'defaultTest')?.replace(FILE_URL, '$1');
  const { given, assertions, notices, isUnchecked, keepsLists } = name
    ? testAt(files.treeIn(name), [], files)
    : testAt(tree, ['defaultTest'], files);
  const values = valuesOf(withNamedFiles(given, FILE_URL, files));
  return {
    defaults: {
      values,
      checks: assertions,
      ...(isUnchecked && { isUnchecked }),
      ...(keepsLists && { keepsLists }),
    },
    notices: name ? notices.map(({ message }) => ({ span: tree.spanAt(['defaultTest']), message })) : notices,
  };
}
