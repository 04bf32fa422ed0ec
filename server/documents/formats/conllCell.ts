import { badInput, defined } from '../../errors';
import { type Span, splitAt } from '../../text/spans';
import { type Cell, type Change, unitsAt } from '../cells';
import { type Line, lineEndingAt } from '../lines';

/** What a CoNLL file's columns hold. */
export interface Columns {
  word: number;
  /** -1 is the last. */
  tag: number;
  isNumbered: boolean;
  isUniversal: boolean;
  isTagged: boolean;
  hasEntities: boolean;
}

/** The span is the word's place in the sentence's text. */
export interface Token extends Span {
  word: string;
  line: Line;
  cells: string[];
}

const TEXT_COMMENT = '# text = ';

/** A sentence's words, one on each line. The space between two of them is all that is written between. */
export function sentenceCell(source: string, lines: Line[], tokens: Token[], columns: Columns): Cell {
  const placeOf = ({ line, word }: Token): Span => {
    const start = line.start + (columns.word === 0 ? 0 : (/^\S+\s+/.exec(line.text)?.[0].length ?? 0));
    return { start, end: start + word.length };
  };
  const units = tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    const space = next ? [{ start: placeOf(token).end, end: placeOf(next).start }] : [];
    return [...unitsAt(source, placeOf(token)), ...space];
  });

  const rewrite = (changes: Change[]): Change[][] => {
    const words = wordsAfter(tokens, changes);
    if (words.length === tokens.length && words.every(({ token }, index) => token === tokens[index])) {
      const respelt = words.map(({ word, token }) => ({ ...placeOf(defined(token)), replacement: word }));
      return [
        [...textComment(lines, new Map(words.map(({ word, token }) => [token?.line, word]))), ...respelt],
      ];
    }
    if (columns.isNumbered)
      throw badInput(
        'This would add or remove a token, and the tokens are numbered. Edit the sentence by hand.',
      );

    const first = defined(tokens[0]);
    const separator = first.line.text.includes('\t') ? '\t' : ' ';
    const outside = first.cells.map(() => '_').with(columns.tag, columns.hasEntities ? 'O' : '_');
    const written = words.map(({ word, token }) =>
      (token?.cells ?? outside).with(columns.word, word).join(separator),
    );
    const span = { start: first.line.start, end: defined(tokens.at(-1)).line.end };
    return [[{ ...span, replacement: written.join(lineEndingAt(source, span.start)) }]];
  };
  return { units, rewrite };
}

/** Each word of the changed text, with the token whose tags it inherits, if any does. */
function wordsAfter(tokens: Token[], changes: Change[]): { word: string; token?: Token }[] {
  const owners = tokens.flatMap((token) => [...Array<Token>(token.word.length).fill(token), undefined]);
  const kept: (Token | undefined)[] = [];
  const replaced: Token[][] = [];
  let text = '';
  let position = 0;
  for (const piece of splitAt(tokens.map(({ word }) => word).join(' '), changes)) {
    const old = owners.slice(position, (position += piece.text.length));
    const gone = piece.span ? [...new Set(old)].filter((token) => token !== undefined) : [];
    const written = piece.span?.replacement ?? piece.text;
    for (let index = 0; index < written.length; index++) {
      kept.push(piece.span ? undefined : old[index]);
      replaced.push(gone);
    }
    text += written;
  }
  const survivors = new Set(kept);
  const used = new Set<Token | undefined>([undefined]);
  return Array.from(text.matchAll(/\S+/g), ({ index, 0: word }) => {
    const token = [
      ...kept.slice(index, index + word.length),
      ...(replaced[index] ?? []).filter((old) => !survivors.has(old)),
    ].find((heir) => !used.has(heir));
    used.add(token);
    return { word, token };
  });
}

/** CoNLL-U repeats the sentence in a comment, spaced as it was first written. */
function textComment(lines: Line[], words: Map<Line | undefined, string>): Change[] {
  const comment = lines.find(({ text }) => text.startsWith(TEXT_COMMENT));
  if (!comment) return [];
  let lastContracted = 0;
  const pieces = lines.map((line) => {
    const [, number, last, form = ''] = /^(\d+)(?:-(\d+))?\t([^\t]+)/.exec(line.text) ?? [];
    if (!number || Number(number) <= lastContracted) return '';
    lastContracted = Number(last ?? 0);
    return (words.get(line) ?? form) + (line.text.includes('SpaceAfter=No') ? '' : ' ');
  });
  const sentence = pieces.join('').trimEnd();
  return sentence
    ? [{ start: comment.start + TEXT_COMMENT.length, end: comment.end, replacement: sentence }]
    : [];
}
