/* eslint-disable @typescript-eslint/no-require-imports -- Each takes some 20 ms to load, and most runs need neither. */
import type { Tree } from '@lezer/common';

export function parsePython(source: string): Tree {
  return (require('@lezer/python') as typeof import('@lezer/python')).parser.parse(source);
}

export function parseJavaScript(source: string, dialect: string): Tree {
  const { parser } = require('@lezer/javascript') as typeof import('@lezer/javascript');
  return parser.configure({ dialect }).parse(source);
}
