import { badInput, messageOf } from '../../../errors';
import type { Check } from '../../../text/checks';
import { spansOf } from '../../../text/spans';
import { spanOfUnits } from '../../cells';
import { isObject, keysAt, listAt, type Tree, typedAt, valueAt } from '../../formats/tree';
import type { RawRecord } from '../../records';
import { caseRecord, givenAt } from '../caseRecords';
import type { Contents } from '../draft';
import { DOUBLE_BRACES } from '../languages/placeholders';
import { chatAt } from '../passages';
import { withHeadings } from '../roles';
import { modelsOf, parametersOf, textOf } from '../settings';

/** Only the first that an evaluator has counts, and only `equals` minds case. */
const CHECK_TYPES = {
  equals: 'equals',
  contains: 'icontains',
  startsWith: 'istarts-with',
  endsWith: 'iends-with',
};

/** GitHub Models' `.prompt.yml`. */
export function readGithubPrompt(tree: Tree): Contents {
  const root = tree.value;
  if (listAt(root, 'messages').length === 0)
    throw badInput('It has no "messages". List some, each with a role and a content.');
  const chat = chatAt(tree, ['messages']);
  const notices = spansOf(chat.text, /\{\{(?: +[\w-]+ *|[\w-]+ +)\}\}/g).map((span) => ({
    span: spanOfUnits(chat.cell.units, span),
    message: 'This is sent as it is, since a variable here has no spaces inside its braces.',
  }));

  const checks = listAt(root, 'evaluators').flatMap((evaluator, index): Check[] => {
    for (const [key, type] of Object.entries(CHECK_TYPES)) {
      const value = textOf(valueAt(evaluator, 'string'), key);
      if (value) return [{ type, value }];
    }
    const message =
      'This evaluator is left out, since only those that compare a string with a text are checked.';
    notices.push({ span: tree.spanAt(['evaluators', String(index)]), message });
    return [];
  });

  if (valueAt(root, 'testData') && !Array.isArray(valueAt(root, 'testData')))
    throw badInput('Its "testData" is not a list. Start each case with a dash.');
  const cases = keysAt(root, 'testData').map((key): RawRecord => {
    const path = ['testData', key];
    const span = tree.spanAt(path);
    if (!isObject(valueAt(root, ...path)))
      return { span, fault: 'names no variables. Write one such as "input: …".' };
    return { ...caseRecord(span, givenAt(tree, path)), append: (copy) => tree.appendAfter(path, copy) };
  });

  return {
    format: 'prompt.yml',
    drafts: [{ ...chat, language: withHeadings(DOUBLE_BRACES) }],
    models: modelsOf({ provider: 'github', id: textOf(root, 'model') }),
    parameters: { ...parametersOf(valueAt(root, 'modelParameters')), ...responseFormatOf(tree) },
    defaults: { values: {}, checks },
    cases,
    notices,
  };
}

function responseFormatOf(tree: Tree): { responseFormat?: unknown } {
  const type = textOf(tree.value, 'responseFormat');
  if (type !== 'json_schema') return type === 'json_object' ? { responseFormat: { type } } : {};
  const written = typedAt(tree, ['jsonSchema']);
  try {
    const schema: unknown = isObject(written) ? written : JSON.parse(textOf(tree.value, 'jsonSchema') ?? '');
    return { responseFormat: { type, json_schema: schema } };
  } catch (error) {
    throw badInput(`Its "jsonSchema" is not valid JSON (${messageOf(error)}). Mend that.`);
  }
}
