import type Handlebars from 'handlebars';
import { lazy } from '../../../collections';
import { messageOf } from '../../../errors';
import { spansOf } from '../../../text/spans';
import { withinTimeLimit } from '../../../text/timeLimit';
import { isContainer, listAt, scalarOf, valueAt } from '../../formats/tree';
import { MAX_DEPTH } from '../../limits';
import { roleMark, roleOf } from '../roles';
import { type Language, TemplateFault, Uses, type Values } from './language';

// It takes some 30 ms to load, and most runs do not need it. Its main file would also hook into `require`.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const library = lazy(() => require('handlebars/dist/cjs/handlebars.js') as typeof Handlebars);

const TAG =
  /\{\{~?!--(?:(?!\{\{!)[^])*?--~?\}\}|\{\{\{[^{}]*\}\}\}|\\?\{\{(?:"[^"\n]*"|'[^'\n]*'|(?!\{\{)[^"'])*?\}\}|\{\{![^{]*?\}\}/g;
const BUILT_IN = ['if', 'unless', 'each', 'with', 'lookup'];
const KEEPS_CONTEXT = /^(?:if|unless)(?:Equals)?$/;

const comparing = (isSame: boolean) =>
  function (this: unknown, a: unknown, b: unknown, { fn, inverse }: Handlebars.HelperOptions) {
    return (a === b) === isSame ? fn(this) : inverse(this);
  };

const DOTPROMPT_HELPERS = {
  role(name: unknown) {
    if (!roleOf(String(name))) throw new Error(`"${String(name)}" is not a role`);
    return roleMark(String(name));
  },
  json: (value: unknown, { hash }: Handlebars.HelperOptions) =>
    JSON.stringify(value, null, Number(valueAt(hash, 'indent') ?? 0)),
  ifEquals: comparing(true),
  unlessEquals: comparing(false),
  // These only mark places for a caller's own messages.
  history: () => '',
  section: () => '',
};

export const MUSTACHE = handlebars({}, true, (name) => {
  throw new Error(`there is no partial "${name}"`);
});

export function dotpromptLanguage(readPartial: (name: string) => string): Language {
  return handlebars(DOTPROMPT_HELPERS, false, readPartial);
}

/** In Mustache, a name that a section's item lacks is looked for around it. */
function handlebars(
  helpers: Record<string, Handlebars.HelperDelegate>,
  isMustache: boolean,
  readPartial: (name: string) => string,
): Language {
  const helperNames = [...BUILT_IN, ...Object.keys(helpers)];
  const options = { noEscape: true, compat: isMustache, knownHelpers: { log: false } };
  const partialTexts = new Map<string, string>();
  const partials: Record<string, Handlebars.TemplateDelegate> = {};

  function namesIn(text: string) {
    const uses = new Uses();
    const entered = new Set<string>();
    const visit = (node: unknown, depth: number, isRequired: boolean, offset?: number): void => {
      if (!isContainer(node)) return;
      const at = () => offset ?? offsetOfLine(text, Number(valueAt(node, 'loc', 'start', 'line') ?? 1));
      const callee = scalarOf(valueAt(node, 'path', 'original'));
      if (node.type === 'PathExpression') {
        const [first, second] = listAt(node, 'parts').map(String);
        const isAtRoot = node.data ? first === 'root' : depth === node.depth;
        const name = node.data ? isAtRoot && second : (isAtRoot || isMustache) && first;
        if (name) uses.add(name, isRequired && isAtRoot);
      } else if (node.type === 'PartialStatement') {
        const name = String(valueAt(node, 'name', 'original'));
        const hasOwnValues = listAt(node, 'params').length > 0 || Boolean(node.hash);
        visit([node.params, node.hash], depth, isRequired, offset);
        if (entered.has(name)) return;
        entered.add(name);
        visit(parsedPartial(name, at()), depth + Number(hasOwnValues), isRequired, at());
      } else if (callee !== undefined) {
        const isHelper = helperNames.includes(callee);
        if (!isHelper && (listAt(node, 'params').length > 0 || node.hash))
          throw new TemplateFault(at(), `Flipword has no helper "${callee}"`);
        const isBlock = node.type === 'BlockStatement';
        visit([isHelper || node.path, node.params, node.hash], depth, isRequired && !isBlock, offset);
        visit(node.program, depth + Number(!KEEPS_CONTEXT.test(callee)), false, offset);
        visit(node.inverse, depth, false, offset);
      } else for (const child of Object.values(node)) visit(child, depth, isRequired, offset);
    };
    visit(parsed(text), 0, true);
    return uses.names;
  }

  function parsedPartial(name: string, offset: number) {
    try {
      const text = partialTexts.get(name) ?? readPartial(name);
      partialTexts.set(name, text);
      partials[name] ??= library().compile(text, options);
      return parsed(text);
    } catch (error) {
      const reason = error instanceof TemplateFault ? error.reason : messageOf(error).replace(/\.$/, '');
      throw new TemplateFault(offset, `{{>${name}}}: ${reason}`);
    }
  }

  return {
    syntaxOf: (text) => spansOf(text, TAG),
    compile(text) {
      const names = namesIn(text);
      const template = library().compile(text, options);
      const run = (values: Values) =>
        // The library's `log` would print, and would hide a variable of that name.
        template(values, { helpers: { ...helpers, log: () => values.log }, partials });
      const hasLogic = /\{\{~?[#>]/.test(text);
      return {
        ...names,
        fill: hasLogic ? (values) => withinTimeLimit('The template', () => run(values)) : run,
      };
    },
  };
}

function parsed(text: string): unknown {
  const { unclosed, unended } = openTagsIn(text);
  try {
    return library().parse(text);
  } catch (error) {
    const message = messageOf(error);
    // The parser blames the place where it gave up, which may be far below.
    if (unclosed) throw new TemplateFault(unclosed.index, '{{ is not closed');
    if (unended && message.endsWith("got 'EOF'"))
      throw new TemplateFault(unended.index, `${unended[0]} is never ended`);
    const line = Number(/(?:on line|-) (\d+)/.exec(message)?.[1] ?? 1);
    const reason = message.includes('\n') ? 'a tag cannot be read' : message.replace(/ - \d+:\d+$/, '');
    throw new TemplateFault(offsetOfLine(text, line), reason);
  }
}

/** Depth is checked here, since the parser is slow on a very deep template. */
function openTagsIn(text: string) {
  const tags = [...text.matchAll(new RegExp(String.raw`${TAG.source}|\{\{`, 'g'))];
  const open: RegExpExecArray[] = [];
  for (const tag of tags) {
    if (/^\{\{~?[#^]\s*[^\s~}]/.test(tag[0])) open.push(tag);
    else if (/^\{\{~?\//.test(tag[0])) open.pop();
    if (open.length > MAX_DEPTH) throw new TemplateFault(tag.index, `blocks are over ${MAX_DEPTH} deep`);
  }
  return { unclosed: tags.find(([tag]) => tag === '{{'), unended: open.at(-1) };
}

function offsetOfLine(text: string, line: number): number {
  return line > 1 ? text.split('\n', line - 1).join('\n').length + 1 : 0;
}
