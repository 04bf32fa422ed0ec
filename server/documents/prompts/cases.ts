import { memoised } from '../../collections';
import { FlipwordError, messageOf } from '../../errors';
import { type Check, kindOfCheck, patternOf } from '../../text/checks';
import { MAX_GUESSED_LABEL_WORDS } from '../columns';
import type { Example } from '../dataSet';
import type { SoundRecord } from '../records';
import { JINJA } from './languages/jinja';
import { checkGiven } from './languages/language';
import { DOUBLE_BRACES } from './languages/placeholders';
import type { CaseDefaults } from './prompt';

/** How a file's rows are read as a prompt's cases. */
export interface CaseLayout {
  variables: string[];
  required: string[];
  defaults?: CaseDefaults;
  /** Whether a row without a label takes one from its assertions. */
  infersLabels: boolean;
}

/** What is wrong with a row that lacks a variable. */
export function lackIn(record: SoundRecord, { required }: CaseLayout, source: string): string | undefined {
  const missing = required.find((name) => (record.typed?.(name, source) ?? record.get(name)) === undefined);
  return missing && `has no value for "${missing}", which the prompt needs. Give it one.`;
}

/** The example with its row's other variables and its checks, or what is wrong with those. */
export function asCase(
  example: Example,
  record: SoundRecord,
  layout: CaseLayout,
  source: string,
): Example | string {
  const { field, text, label } = example;
  const { variables, defaults, infersLabels } = layout;
  const own = (name: string) => (record.typed ? record.typed(name, source) : record.get(name));
  const given = [...new Set([...variables, field])]
    .map((name) => [name, name === field ? text : own(name)] as const)
    .filter(([, value]) => value !== undefined);
  const texts = given.flatMap(([name, value]) => (typeof value === 'string' ? [[name, value] as const] : []));
  const others = given.filter(([, value]) => typeof value !== 'string');

  const valueOf = (name: string) =>
    own(name) ?? defaults?.values[name] ?? (name === 'expected' ? (label ?? undefined) : undefined);
  const written = record.isUnchecked ? [] : [...(defaults?.checks ?? []), ...(record.assertions ?? [])];
  let checks: Check[];
  try {
    checks = written.map((check) => filled(check, valueOf));
  } catch (error) {
    const cause = error instanceof FlipwordError ? error.message : `${messageOf(error)}.`;
    return `has an assertion that cannot be checked. ${cause}`;
  }
  return {
    ...example,
    label: label ?? (infersLabels ? labelIn(checks) : null),
    ...(texts.length > 1 && { fields: { ...Object.fromEntries(texts), ...example.fields } }),
    ...(others.length > 0 && { values: Object.fromEntries(others) }),
    ...(checks.length > 0 && { checks }),
  };
}

/** A plain `{{name}}` means the same in every format, and may have a name that Jinja cannot read. */
const templateOf = memoised((text) =>
  (/\{%|\{\{(?![\w-]+\}\})/.test(text) ? JINJA : DOUBLE_BRACES).compile(text),
);

function filled({ type, value }: Check, valueOf: (name: string) => unknown): Check {
  if (value === undefined) return { type };
  const kind = kindOfCheck(type);
  const fill = (text: string) => {
    const { variables, required, fill: fillWith } = templateOf(text);
    const values = Object.fromEntries(variables.map((name) => [name, valueOf(name)]));
    checkGiven(required, values);
    return fillWith(values);
  };
  if (typeof value !== 'string') return { type, value: value.map(fill) };
  const text = kind?.name === 'equals-json' ? value : fill(value);
  if (kind?.name === 'regex') patternOf(text);
  return {
    type,
    value: kind?.quantifier
      ? text
          .split(',')
          .map((item) => item.trim())
          .filter(Boolean)
      : text,
  };
}

/** The short answer that one check alone asks for. */
function labelIn(checks: Check[]): string | null {
  const [only, ...others] = checks.filter(({ type }) => /^i?(?:equals|contains|starts-with)$/.test(type));
  const answer = others.length === 0 && typeof only?.value === 'string' ? only.value.trim() : '';
  return answer && answer.split(/\s+/).length <= MAX_GUESSED_LABEL_WORDS ? answer : null;
}
