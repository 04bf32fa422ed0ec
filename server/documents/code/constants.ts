import type { SyntaxNode } from '@lezer/common';
import { badInput } from '../../errors';
import type { Span } from '../../text/spans';
import { spanOfUnits } from '../cells';
import { decode, type Decoded, joined, placedIn, sliced, spanInText } from './decoded';
import { LINE_ENDINGS } from './excerpt';
import { parseJavaScript, parsePython } from './grammars';
import { javascriptValueOf } from './javascript';
import { pythonValueOf } from './python';
import { spanOf } from './syntax';

/** A string that is known without running anything. Its entities are its interpolations. */
export interface Constant extends Decoded {
  /** Each with the way to spell a text inside it. */
  literals: (Span & { escape: (text: string) => string })[];
  /** The indentation that was taken off its lines. */
  margin: string;
}

const DECLARATION = /^(?:AssignStatement|VariableDeclaration|PropertyDeclaration)$/;
/** Where a declaration may be. A function's variables are no constants. */
const HOLDER = /^(?:Script|ExportDeclaration|ClassDefinition|ClassDeclaration|ClassBody|Body)$/;
const DEFINED_NAME = /^(?:VariableName|VariableDefinition|PropertyDefinition)$/;

/** What a Python, JavaScript or TypeScript file assigns at its top or in a class. Nothing stands for other than a string. */
export function constantsIn(source: string, fileName: string): Map<string, Constant | undefined> {
  const file = decode(
    source,
    { start: source.startsWith('\uFEFF') ? 1 : 0, end: source.length },
    LINE_ENDINGS,
  );
  const code = file.text;
  const isPython = /\.py$/i.test(fileName);
  const dialect = /tsx$/i.test(fileName) ? 'ts jsx' : /ts$/i.test(fileName) ? 'ts' : 'jsx';
  const constants = new Map<string, Constant | undefined>();
  const inSource = (value: Constant): Constant => ({
    ...value,
    ...placedIn(file, value),
    literals: value.literals.map((literal) => ({ ...literal, ...spanOfUnits(file.units, literal) })),
  });
  const enter = ({ node }: { node: SyntaxNode }) => {
    // After `+=`, the name no longer holds what it was given.
    const update = /^(\w+)\s*\+=/.exec(node.name.endsWith('Statement') ? textOf(node, code) : '');
    if (update?.[1]) constants.set(update[1], undefined);
    if (!DECLARATION.test(node.name)) return HOLDER.test(node.name);
    const parts = partsOf(node);
    const isUnpacking = isPython && node.getChild(',') !== null;
    parts.forEach((part, index) => {
      const [sign, assigned] = parts.slice(index + 1).filter(({ name }) => !name.startsWith('Type'));
      if (!DEFINED_NAME.test(part.name) || !sign || textOf(sign, code) !== '=') return;
      const expression = isPython ? parts.at(-1) : assigned;
      const isSound = expression && !isUnpacking && !parts.some(({ type }) => type.isError);
      const value = isSound ? valueOf(expression, code, isPython) : undefined;
      constants.set(textOf(part, code), value && inSource(value));
    });
    return false;
  };
  try {
    (isPython ? parsePython(code) : parseJavaScript(code, dialect)).iterate({ enter });
  } catch (error) {
    throw error instanceof RangeError
      ? badInput('Its syntax is nested too deeply to read. Flatten it.')
      : error;
  }
  return constants;
}

function textOf({ from, to }: SyntaxNode, code: string): string {
  return code.slice(from, to);
}

function partsOf(node: SyntaxNode): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let part = node.firstChild; part; part = part.nextSibling)
    if (!/Comment$|^[(),.]$/.test(part.name)) parts.push(part);
  return parts;
}

function valueOf(node: SyntaxNode, code: string, isPython: boolean): Constant | undefined {
  const inner = (part?: SyntaxNode) => part && valueOf(part, code, isPython);
  const parts = partsOf(node);
  const [first, second, third] = parts;
  switch (node.name) {
    case 'ParenthesizedExpression':
      return parts.length === 1 ? inner(first) : undefined;
    case 'ContinuedString':
      return concatenated(parts.map(inner));
    case 'BinaryExpression':
      if (second?.name === 'as' || second?.name === 'satisfies') return inner(first);
      return second && textOf(second, code) === '+' ? concatenated([inner(first), inner(third)]) : undefined;
    case 'TaggedTemplateExpression':
      return first && wrapped(textOf(first, code), inner(second), isPython);
    case 'CallExpression': {
      const [argument, ...others] = second ? partsOf(second) : [];
      if (!first || others.length > 0) return undefined;
      if (argument) return wrapped(textOf(first, code), inner(argument), isPython);
      const [object, method] = partsOf(first);
      return method && trimmed(textOf(method, code), inner(object));
    }
    default: {
      const value = (isPython ? pythonValueOf : javascriptValueOf)(node, code);
      return value && { ...value, margin: '', literals: [{ ...spanOf(node), escape: escapeIn(node, code) }] };
    }
  }
}

function escapeIn(literal: SyntaxNode, code: string): (text: string) => string {
  const [, prefix = '', quote = ''] = /^(\w*)("""|'''|.)/.exec(textOf(literal, code)) ?? [];
  const isRaw = /r/i.test(prefix) || code.endsWith('String.raw', literal.from);
  const special = {
    '`': /[\\`]|\$(?=\{)/g,
    '"': /[\\"\n]/g,
    "'": /[\\'\n]/g,
    // A lone quote is safe, unless it meets others.
    '"""': /\\|^"|"(?="|$)/g,
    "'''": /\\|^'|'(?='|$)/g,
  }[quote];
  return (text) => {
    const cooked =
      isRaw || !special ? text : text.replace(special, (each) => `\\${each === '\n' ? 'n' : each}`);
    return /f/i.test(prefix) ? cooked.replace(/[{}]/g, '$&$&') : cooked;
  };
}

function concatenated(parts: (Constant | undefined)[]): Constant | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  return {
    ...joined(parts),
    literals: parts.flatMap(({ literals }) => literals),
    margin: parts[0]?.margin ?? '',
  };
}

function trimmed(method: string, value?: Constant): Constant | undefined {
  if (!value || !/^(?:[lr]?strip|trim(?:Start|End)?)$/.test(method)) return undefined;
  const { text } = value;
  const start = /^r|End$/.test(method) ? 0 : text.length - text.trimStart().length;
  const end = /^l|Start$/.test(method) ? text.length : text.trimEnd().length;
  return { ...value, ...sliced(value, { start, end }) };
}

/** `textwrap.dedent` counts the first line and keeps the ends. Its kin do neither. */
function wrapped(wrapper: string, value: Constant | undefined, isPython: boolean): Constant | undefined {
  if (wrapper === 'String.raw') return value;
  if (!value || !/^(?:\w+\.)?(?:dedent|cleandoc|outdent|stripIndent)$/.test(wrapper)) return undefined;
  const isTextwrap = isPython && wrapper.endsWith('dedent');
  const indents = value.text.match(isTextwrap ? /^[ \t]*(?=\S)/gm : /(?<=\n)[ \t]*(?=\S)/g) ?? [];
  const [least = ''] = indents.toSorted((a, b) => a.length - b.length);
  const margin = indents.every((indent) => indent.startsWith(least)) ? least : '';
  const pattern = new RegExp(String.raw`(?:^|\n)(?:[ \t]+(?=\n|$)|${margin})`, 'g');
  const meaningOf = (indent: string) => (indent.startsWith('\n') ? '\n' : '');
  const flush = decode(value.text, { start: 0, end: value.text.length }, { pattern, meaningOf });
  const entities = value.entities.map(({ type, ...span }) => ({ type, ...spanInText(flush, span) }));
  const dedented = { ...value, ...placedIn(value, { ...flush, entities }), margin };
  return isTextwrap ? dedented : trimmed('trim', dedented);
}
