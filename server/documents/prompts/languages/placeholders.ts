import { badInput } from '../../../errors';
import { spansOf } from '../../../text/spans';
import { scalarOf, valueAt } from '../../formats/tree';
import { type Language, TemplateFault } from './language';

/** `user.name` or `items[0]`. */
export const PATH = String.raw`[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+|\[(?:\w+|'\w+'|"\w+")\])*`;

export function keysOf(path: string): string[] {
  return path.split(/[.[\]'"]+/).filter(Boolean);
}

/** A language without logic. Each match stands for the value at some keys, or for a text. */
export function placeholders(
  pattern: RegExp,
  meaningOf: (match: RegExpExecArray) => string[] | string,
): Language {
  return {
    syntaxOf: (text) => spansOf(text, pattern),
    compile(text) {
      const parts: (string[] | string)[] = [];
      let position = 0;
      for (const match of text.matchAll(pattern)) {
        parts.push(text.slice(position, match.index), meaningOf(match));
        position = match.index + match[0].length;
      }
      parts.push(text.slice(position));
      const variables = [...new Set(parts.flatMap((part) => (Array.isArray(part) ? part.slice(0, 1) : [])))];
      return {
        variables,
        required: variables,
        fill: (values) => parts.map((part) => (Array.isArray(part) ? textAt(values, part) : part)).join(''),
      };
    },
  };
}

function textAt(values: unknown, keys: string[]): string {
  const value = valueAt(values, keys.join('.')) ?? valueAt(values, ...keys);
  if (value === undefined) throw badInput(`The variable "${keys.join('.')}" has no value. Give it one.`);
  return value === null ? '' : (scalarOf(value) ?? JSON.stringify(value));
}

/** `{{name}}`, with no spaces and no logic. */
export const DOUBLE_BRACES = placeholders(
  /\{\{([\p{L}\p{N}_.-]+)(\}\}|\}?(?![^\s"'?!,:;]))/gu,
  ({ 0: written, 1: name = '', 2: closing, index }) => {
    if (closing !== '}}') throw new TemplateFault(index, `${written} is not closed with }}`);
    return [name];
  },
);

export const PYTHON_FIELD = String.raw`\{(${PATH})(?:![rsa])?(?::[^{}\s"']{0,16})?\}`;

/** As `str.format` reads it, but a brace that starts no field is text, as in a sample of JSON. */
export const PYTHON_FORMAT = placeholders(
  new RegExp(String.raw`\{\{|\}\}|${PYTHON_FIELD}`, 'gu'),
  ([written, path]) => (path ? keysOf(path) : written.charAt(0)),
);

export const NO_VARIABLES: Language = {
  syntaxOf: () => [],
  compile: (text) => ({ variables: [], required: [], fill: () => text }),
};
