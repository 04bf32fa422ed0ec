import { JINJA } from './jinja';
import type { Language } from './language';
import { NO_VARIABLES, PATH, PYTHON_FIELD, PYTHON_FORMAT } from './placeholders';

const SURELY_JINJA = new RegExp(String.raw`\{%[-\s]*[a-z]|\{\{[-\s]*${PATH}\s*(?:\||-?\}\})`, 'u');
const LONE_FIELD = new RegExp(String.raw`(?<![{$\\])${PYTHON_FIELD}`, 'u');

/** The language of a text that names none. */
export function languageOf(text: string): Language {
  if (SURELY_JINJA.test(text)) return JINJA;
  if (LONE_FIELD.test(text)) return PYTHON_FORMAT;
  return /\{\{\s*\p{L}/u.test(text) ? JINJA : NO_VARIABLES;
}
