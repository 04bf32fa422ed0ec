import type { Span } from '../../text/spans';
import { linePrefix } from '../lines';
import type { Decoded } from './decoded';
import { parseJavaScript, parsePython } from './grammars';
import { JAVASCRIPT_STRINGS, javascriptValueOf } from './javascript';
import { withPlaceholders } from './placeholders';
import { PYTHON_STRINGS, pythonValueOf } from './python';
import { quotedOnLine } from './quotedOnLine';
import { nodeAround } from './syntax';

const DIALECTS = new Map([
  ['javascript', 'jsx'],
  ['javascriptreact', 'jsx'],
  ['typescript', 'ts'],
  ['typescriptreact', 'ts jsx'],
]);

/** A notebook's `!command`. */
const SHELL_LINE = /^\s*(?:\w+ *= *)?!(?!=)/;

/**
 * The value of the string that holds the selection. The line alone decides where no grammar can:
 * in other languages, in a comment, and in a string that is still being typed.
 */
export function stringAt(source: string, languageId: string, selection: Span): Decoded | undefined {
  const dialect = DIALECTS.get(languageId);
  let value: Decoded | undefined;
  if (languageId === 'python') value = inPython(source, selection);
  else if (dialect) value = inJavaScript(source, dialect, selection);
  else value = quotedOnLine(source, languageId, selection);
  return value && withPlaceholders(value);
}

function inPython(source: string, selection: Span): Decoded | undefined {
  const node = nodeAround(parsePython(source), selection, [...PYTHON_STRINGS, 'Comment']);
  if (!node) return undefined;
  if (SHELL_LINE.test(linePrefix(source, node.from))) return quotedOnLine(source, 'shellscript', selection);
  const whole = node.parent?.name === 'ContinuedString' ? node.parent : node;
  return (
    pythonValueOf(whole, source) ?? pythonValueOf(node, source) ?? quotedOnLine(source, 'python', selection)
  );
}

function inJavaScript(source: string, dialect: string, selection: Span): Decoded | undefined {
  const tree = parseJavaScript(source, dialect);
  const node = nodeAround(tree, selection, [...JAVASCRIPT_STRINGS, 'LineComment', 'BlockComment']);
  return node && (javascriptValueOf(node, source) ?? quotedOnLine(source, 'javascript', selection));
}
