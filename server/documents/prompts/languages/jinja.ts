import { Environment, Interpreter, parse, tokenize } from '@huggingface/jinja';
import { messageOf } from '../../../errors';
import { spansOf } from '../../../text/spans';
import { withinTimeLimit } from '../../../text/timeLimit';
import { usesIn } from './jinjaVariables';
import { type Language, type Template, TemplateFault, type Values } from './language';

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
/** An opening that is never closed is a match of its own. The search for its end stops at the next, to stay linear. */
const TAG = new RegExp(
  [
    String.raw`\{%-?\s*raw\s*-?%\}((?:(?!\{%-?\s*raw)[^])*?)\{%-?\s*endraw\s*-?%\}`,
    String.raw`\{#(?:(?!\{#)[^])*?#\}`,
    String.raw`\{%(?:${QUOTED}|(?!\{%)[^"'])*?%\}`,
    String.raw`\{\{(?:${QUOTED}|\{[^{}]*\}|[^"'{])*?\}\}`,
    String.raw`\{[{%#]`,
  ].join('|'),
  'g',
);
const FILTER = new RegExp(String.raw`${QUOTED}|\|\s*(\w+)(?:\((\d+)\))?`, 'g');
const FILTERS = new Set(
  (
    'abs bool capitalize default dictsort dump first float indent int items join last length list lower map ' +
    'rejectattr replace reverse safe selectattr sort string title tojson trim unique upper'
  ).split(' '),
);
const BLOCK = /^\{%-?\s*(if|for|macro|call|filter|set(?![^]*=))\b/;
const MAX_RANGE = 10_000;

/** Jinja2, and the Nunjucks that it has in common with. The library interprets, so a template can run no code. */
export const JINJA: Language = { syntaxOf: (text) => spansOf(text, TAG), compile };

/** The filters that a text uses, and where. */
export function filtersIn(text: string): { name: string; index: number }[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: tag, 1: raw, index }) =>
    raw !== undefined || tag.startsWith('{#')
      ? []
      : [...tag.matchAll(FILTER)].flatMap(([, name]) => (name ? { name, index } : [])),
  );
}

function compile(text: string): Template {
  const unknown = filtersIn(text).find(({ name }) => !FILTERS.has(name));
  if (unknown) throw new TemplateFault(unknown.index, `Flipword has no filter "${unknown.name}"`);
  let program: ReturnType<typeof parse>;
  try {
    program = parsed(text);
  } catch (error) {
    throw faultIn(text) ?? new TemplateFault(0, messageOf(error));
  }
  const { looped, ...names } = usesIn(program, Object.keys(GLOBALS));
  const run = (values: Values) => {
    const scope = new Environment();
    const lists = Object.fromEntries(looped.map((name) => [name, values[name] ?? []]));
    for (const [name, value] of Object.entries({ ...GLOBALS, ...values, ...lists })) {
      scope.variables.delete(name);
      scope.set(name, value);
    }
    return new Interpreter(scope).run(program).toString();
  };
  const hasLogic = text.includes('{%');
  return { ...names, fill: hasLogic ? (values) => withinTimeLimit('The template', () => run(values)) : run };
}

/** `Template` would trim around blocks, as chat templates ask and prompts do not. The lexer drops a last line break. */
function parsed(text: string) {
  return parse(tokenize(`${text.replace(TAG, inLibraryTerms)}\n`));
}

/** The library has neither `raw` nor Nunjucks' `dump`. */
function inLibraryTerms(tag: string, raw?: string): string {
  if (raw !== undefined) return `{{ ${JSON.stringify(raw)} }}`;
  return tag.replace(FILTER, (filter, name?: string, indent?: string) =>
    name === 'dump' ? `| tojson(${indent ? `indent=${indent}` : 'separators=(",", ":")'})` : filter,
  );
}

/** The library gives no positions, so each tag is tried alone, within its block. */
function faultIn(text: string): TemplateFault | undefined {
  const open: { tag: string; end: string; index: number }[] = [];
  for (const { 0: tag, index } of text.matchAll(TAG)) {
    if (tag.length === 2) return new TemplateFault(index, `${tag} is not closed, or a quote in it is not`);
    const block = BLOCK.exec(tag)?.[1];
    const isEnd = /^\{%-?\s*end/.test(tag);
    if (block) open.push({ tag, end: `{% end${block} %}`, index });
    const { tag: opening = '', end = '' } = open.at(-1) ?? {};
    try {
      parsed(opening + (block ? '' : tag) + (isEnd ? '' : end));
    } catch {
      const reason = isEnd ? (end ? `comes where ${end} is due` : 'ends nothing') : 'cannot be read';
      return new TemplateFault(index, `${tag} ${reason}`);
    }
    if (isEnd) open.pop();
  }
  const last = open.at(-1);
  return last && new TemplateFault(last.index, `${last.tag} has no ${last.end}`);
}

const GLOBALS = {
  true: true,
  false: false,
  none: null,
  True: true,
  False: false,
  None: null,
  range(first: number, stop?: number, step = 1): number[] {
    const start = stop === undefined ? 0 : first;
    const length = Math.ceil(((stop ?? first) - start) / step);
    if (length > MAX_RANGE) throw new Error(`a range has over ${MAX_RANGE.toLocaleString('en')} steps`);
    return Array.from({ length }, (_, index) => start + index * step);
  },
};
