import { badInput } from '../../../errors';
import {
  isObject,
  keysAt,
  listAt,
  type Path,
  scalarOf,
  type Tree,
  typedAt,
  valueAt,
} from '../../formats/tree';
import {
  caseRecord,
  type Given,
  givenAt,
  givenInFile,
  valueGivenAt,
  valuesOf,
  withNamedFiles,
} from '../caseRecords';
import type { Contents } from '../draft';
import { MUSTACHE } from '../languages/handlebars';
import { JINJA } from '../languages/jinja';
import type { NamedFiles } from '../namedFiles';
import { withRoleLines } from '../roles';
import { modelsOf, parametersOf, textOf } from '../settings';
import { withFrontMatter } from './frontMatter';

const FILE_REFERENCE = /^\$\{file:(.+)\}$/i;
const DESCRIBING_KEY = /^(?:type|kind|default|example|sample|description|required)$/;

/** Versions 1 and 2, whose keys do not clash. */
export function readPrompty(source: string, files: NamedFiles): Contents {
  const { tree, body } = withFrontMatter(source);
  const inputsKey = valueAt(tree.value, 'inputSchema') ? 'inputSchema' : 'inputs';
  const inputs = inputsOf(tree, inputsKey);
  const valuesUnder = (...keys: string[]) =>
    new Map(
      inputs.flatMap(({ name, path, isBare }) => {
        const key = isBare
          ? undefined
          : keys.find((each) => valueAt(tree.value, ...path, each) !== undefined);
        if (!isBare && !key) return [];
        return [[name, valueGivenAt(tree, key ? [...path, key] : path)] as const];
      }),
    );
  const named = FILE_REFERENCE.exec(textOf(tree.value, inputsKey) ?? '')?.[1];
  const defaults = named
    ? givenInFile(named, tree.spanAt([inputsKey]), files)
    : withFiles(valuesUnder('default'), files);
  const sample = withFiles(sampleOf(tree, files), files);
  const given = new Map([...defaults, ...withFiles(valuesUnder('example', 'sample'), files), ...sample]);
  const optional = inputs.flatMap(({ name, path }) => {
    const input = valueAt(tree.value, ...path);
    // A thread is where a caller's earlier turns go.
    return textOf(input, 'required') === 'false' || textOf(input, 'kind', 'type') === 'thread' ? name : [];
  });

  const model = typedAt(tree, ['model']);
  const link = settingsIn(valueAt(model, 'configuration') ?? valueAt(model, 'connection'), files);
  const options = settingsIn(valueAt(model, 'parameters') ?? valueAt(model, 'options'), files);
  return {
    format: 'Prompty',
    drafts: [
      {
        ...body,
        language: withRoleLines(languageOf(tree)),
        firstRole: 'system',
        trimsMessages: true,
        optional,
      },
    ],
    models: modelsOf({
      provider: textOf(model, 'provider') ?? textOf(link, 'type'),
      id: scalarOf(model) ?? textOf(model, 'id') ?? textOf(link, 'azure_deployment', 'name', 'model'),
      endpoint: textOf(link, 'azure_endpoint', 'endpoint', 'base_url'),
      apiVersion: textOf(link, 'api_version', 'apiVersion'),
    }),
    parameters: parametersOf(options),
    defaults: { values: valuesOf(defaults), checks: [] },
    cases: given.size > 0 ? [caseRecord(tree.spanAt([sample.size > 0 ? 'sample' : inputsKey]), given)] : [],
  };
}

function languageOf({ value }: Tree) {
  const places = [[], ['type'], ['format'], ['format', 'kind']];
  const kind =
    places.map((place) => scalarOf(valueAt(value, 'template', ...place))).find(Boolean) ?? 'jinja2';
  if (/^jinja2?$/i.test(kind)) return JINJA;
  if (/^mustache$/i.test(kind)) return MUSTACHE;
  throw badInput(`Flipword cannot read "${kind}" templates. Use jinja2 or mustache.`);
}

/** A map or a list of descriptions. In a map, a bare value is its own default. */
function inputsOf({ value }: Tree, key: string): { name: string; path: Path; isBare: boolean }[] {
  const isWrapped =
    listAt(value, key, 'properties').length > 0 ||
    (key === 'inputSchema' && isObject(valueAt(value, key, 'properties')));
  const holder = isWrapped ? [key, 'properties'] : [key];
  const isList = Array.isArray(valueAt(value, ...holder));
  return keysAt(value, ...holder).map((item) => {
    const input = valueAt(value, ...holder, item);
    const name = (isList && (scalarOf(input) ?? textOf(input, 'name'))) || item;
    const isDescribed = input === null || keysAt(input).some((each) => DESCRIBING_KEY.test(each));
    return { name, path: [...holder, item], isBare: !isList && !isDescribed };
  });
}

function sampleOf(tree: Tree, files: NamedFiles): Given {
  const name = textOf(tree.value, 'sample')?.replace(FILE_REFERENCE, '$1');
  return name ? givenInFile(name, tree.spanAt(['sample']), files) : givenAt(tree, ['sample']);
}

function settingsIn(value: unknown, files: NamedFiles): unknown {
  const name = FILE_REFERENCE.exec(scalarOf(value) ?? '')?.[1];
  return name ? typedAt(files.treeIn(name), []) : value;
}

function withFiles(given: Given, files: NamedFiles): Given {
  return withNamedFiles(given, FILE_REFERENCE, files);
}
