import type { Escapes } from './decoded';

const CONTROLS: Partial<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\n': '',
};

const NAMED: Partial<Record<string, string>> = {
  amp: '&',
  apos: "'",
  gt: '>',
  hellip: '…',
  ldquo: '“',
  lsquo: '‘',
  lt: '<',
  mdash: '—',
  nbsp: '\u00a0',
  ndash: '–',
  quot: '"',
  rdquo: '”',
  rsquo: '’',
};

function characterAt(codePoint: number): string | undefined {
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : undefined;
}

function afterBackslash(escape: string): string {
  const body = escape.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(parseInt(body, 8));
  if (body.length === 1) return CONTROLS[body] ?? body;
  return characterAt(parseInt(body.replace(/^.\{?/, ''), 16)) ?? escape;
}

/** `\x` and octal codes, and the language's `own` forms. Any other backslash stays. */
function backslashes(own: RegExp): Escapes {
  const pattern = new RegExp(String.raw`\\(?:x[\da-fA-F]{2}|[0-7]{1,3}|${own.source})`, 'g');
  return { pattern, meaningOf: afterBackslash };
}

export const PYTHON_BYTES_ESCAPES = backslashes(/[\n\\'"abfnrtv]/);
export const PYTHON_ESCAPES = backslashes(/u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\n\\'"abfnrtv]/);
/** What C, Go, Java, R, Rust and their kin mostly agree on. */
export const COMMON_ESCAPES = backslashes(/u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]+\}|[\\'"`$abfnrtv]/);
export const JAVASCRIPT_ESCAPES: Escapes = {
  ...backslashes(/u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|[^]/),
  // JavaScript has no bell.
  meaningOf: (escape) => (escape === '\\a' ? 'a' : afterBackslash(escape)),
};
export const SHELL_ESCAPES: Escapes = { pattern: /\\[\\"`$]/g, meaningOf: afterBackslash };

/** HTML's character references, as Markdown and JSX use them. The rarer names stay as written. */
export const REFERENCES: Escapes = {
  pattern: new RegExp(String.raw`&(?:#\d+|#[xX][\da-fA-F]+|${Object.keys(NAMED).join('|')});`, 'g'),
  meaningOf: (reference) =>
    NAMED[reference.slice(1, -1)] ?? characterAt(Number(`0${reference.slice(2, -1)}`)) ?? reference,
};

/** `escapes`, and one more rule that goes first. */
export function withRule(
  escapes: Escapes | undefined,
  pattern: RegExp,
  meaningOf: Escapes['meaningOf'],
): Escapes {
  const whole = new RegExp(`^(?:${pattern.source})$`);
  return {
    pattern: new RegExp(escapes ? `${pattern.source}|${escapes.pattern.source}` : pattern.source, 'g'),
    meaningOf: (escape) => (escapes && !whole.test(escape) ? escapes.meaningOf(escape) : meaningOf(escape)),
  };
}
