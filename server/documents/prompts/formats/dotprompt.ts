import path from 'node:path';
import { keysAt, scalarOf, typedAt, valueAt } from '../../formats/tree';
import { caseRecord, givenAt, valuesOf } from '../caseRecords';
import type { Contents } from '../draft';
import { dotpromptLanguage } from '../languages/handlebars';
import type { NamedFiles } from '../namedFiles';
import { passageIn } from '../passages';
import { modelsOf, parametersOf, textOf } from '../settings';
import { withFrontMatter } from './frontMatter';

const DEFAULTS = ['input', 'default'];
const SCHEMA = ['output', 'schema'];

export function readDotprompt(source: string, files: NamedFiles): Contents {
  const { tree, body } = withFrontMatter(source);
  const language = dotpromptLanguage((name) => {
    const { dir, base } = path.parse(name);
    return passageIn(files.read(path.join(dir, `_${base}.prompt`)).source).text;
  });
  const [, provider, id] = /^(?:([^/]+)\/)?(.*)$/s.exec(textOf(tree.value, 'model') ?? '') ?? [];
  const given = givenAt(tree, DEFAULTS);

  const parameters = parametersOf(typedAt(tree, ['config']));
  const hasSchema = Boolean(valueAt(tree.value, ...SCHEMA));
  const isJson = (scalarOf(valueAt(tree.value, 'output', 'format')) ?? (hasSchema && 'json')) === 'json';
  const isJsonSchema = valueAt(tree.value, ...SCHEMA, 'properties') !== undefined;
  if (isJson) {
    parameters.responseFormat = isJsonSchema
      ? { type: 'json_schema', json_schema: { name: 'output', schema: typedAt(tree, SCHEMA) } }
      : { type: 'json_object' };
  }
  const message = 'This schema is not sent, since it is not JSON Schema. The model is only asked for JSON.';

  return {
    format: 'Dotprompt',
    drafts: [{ ...body, language, optional: optionalIn(valueAt(tree.value, 'input', 'schema')) }],
    models: modelsOf({ provider, id }),
    parameters,
    defaults: { values: valuesOf(given), checks: [] },
    cases: given.size > 0 ? [caseRecord(tree.spanAt(DEFAULTS), given)] : [],
    notices: isJson && hasSchema && !isJsonSchema ? [{ span: tree.spanAt(SCHEMA), message }] : [],
  };
}

/** JSON Schema lists what is required, and Picoschema puts ? after what is not. */
function optionalIn(schema: unknown): string[] {
  const required = [valueAt(schema, 'required')].flat();
  return [
    ...keysAt(schema, 'properties').filter((name) => !required.includes(name)),
    ...keysAt(schema).flatMap((key) => /^(\w+)\?/.exec(key)?.[1] ?? []),
  ];
}
