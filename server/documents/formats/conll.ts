import { defined } from '../../errors';
import { filledLines, type Line, lineEndingAt } from '../lines';
import type { Entity, LineLayout, RawRecord } from '../records';
import { type Columns, sentenceCell, type Token } from './conllCell';

const TAG = /^(?:O|[BIESLU]-\S+)$/;
const TOKEN_NUMBER = /^\d+(?:[-.]\d+)?$/;
/** CoNLL-2000 tags phrases in the way that others tag entities. */
const PHRASE = /^(?:NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP)$/;
const CONLL_U_WIDTH = 10;

/** Whether a file with a vaguer extension has a tagged token on each line. */
export function isConll(head: string): boolean {
  const rows = rowsOf(head);
  const isTagged = (cells: string[]) =>
    cells.length > 1 && [cells[0], cells.at(-1)].some((cell) => TAG.test(cell ?? ''));
  return (
    /^\W*DOCSTART-/.test(head) ||
    (isMostly(rows, isTagged) && /(?<!\S)[BIS]-\w/.test(head) && /(?<!\S)O(?!\S)/.test(head))
  );
}

/** A token a line and a blank line between sentences: CoNLL-2003, CoNLL-U and their kin. */
export function readConll(head: string): LineLayout {
  const columns = columnsOf(rowsOf(head));
  const split = (piece: string, isLast: boolean) => {
    const blocks = blocksOf(piece);
    const last = blocks.at(-1)?.at(-1);
    const unfinished = !isLast && last && !holdsBlankLine(piece.slice(last.end)) ? blocks.pop() : undefined;
    const records = blocks.flatMap((lines) => recordOf(piece, lines, columns) ?? []);
    return { records, end: unfinished?.[0]?.start ?? piece.length };
  };
  const format = columns.isUniversal ? 'CoNLL-U' : 'CoNLL';
  return { format, isRecognised: true, columns: ['text'], newSplitter: () => split };
}

function cellsOf(line: string): string[] {
  return line.split(line.includes('\t') ? '\t' : / +/).map((cell) => cell.trim());
}

function rowsOf(head: string): string[][] {
  return filledLines(head).flatMap(({ text }) => (/^(?:#|-DOCSTART-)/.test(text) ? [] : [cellsOf(text)]));
}

function isMostly(rows: string[][], holds: (cells: string[]) => boolean): boolean {
  return rows.filter(holds).length > rows.length * 0.8;
}

function columnsOf(rows: string[][]): Columns {
  const isNumbered = isMostly(rows, (cells) => cells.length > 2 && TOKEN_NUMBER.test(cells[0] ?? ''));
  const isTagFirst = isMostly(rows, (cells) => cells.length === 2 && TAG.test(cells[0] ?? ''));
  const isUniversal = isNumbered && isMostly(rows, (cells) => cells.length >= CONLL_U_WIDTH);
  const tag = isTagFirst ? 0 : isNumbered && isMostly(rows, (cells) => TAG.test(cells[2] ?? '')) ? 2 : -1;
  return {
    isNumbered,
    isUniversal,
    word: isNumbered || isTagFirst ? 1 : 0,
    tag,
    isTagged: isMostly(rows, (cells) => cells.length > 1),
    // Tags with neither an O nor a prefix are parts of speech.
    hasEntities: rows.some((cells) => TAG.test(tagOf(cells, { tag, isUniversal }))),
  };
}

function tagOf(cells: string[], { tag, isUniversal }: Pick<Columns, 'tag' | 'isUniversal'>): string {
  const cell = cells.at(tag) ?? '';
  return isUniversal ? (/(?:^|\|)(?:NER?|name)=([^|]+)/i.exec(cell)?.[1] ?? 'O') : cell;
}

function holdsBlankLine(space: string): boolean {
  return /(?:\n|\r(?!\n))\s*[\r\n]/.test(space);
}

function blocksOf(source: string): Line[][] {
  const blocks: Line[][] = [];
  let previous: Line | undefined;
  for (const line of filledLines(source)) {
    if (previous && !holdsBlankLine(source.slice(previous.end, line.start))) blocks.at(-1)?.push(line);
    else blocks.push([line]);
    previous = line;
  }
  return blocks;
}

function recordOf(source: string, block: Line[], columns: Columns): RawRecord | undefined {
  const lines = block.filter(({ text }) => !text.startsWith('-DOCSTART-'));
  const tokens: Token[] = [];
  let length = -1;
  for (const line of lines) {
    const cells = cellsOf(line.text);
    // "#" and "#tag" may be tokens, and CoNLL-U has lines for contractions (1-2) and unspoken words (1.1).
    const isComment = /^# ./.test(line.text) && tokens.length === 0 && !TAG.test(tagOf(cells, columns));
    if (columns.isNumbered ? /^(?:#|\d+[-.]\d+\s)/.test(line.text) : isComment) continue;
    const word = cells[columns.word] ?? '';
    tokens.push({ line, cells, word, start: length + 1, end: (length += word.length + 1) });
  }
  if (tokens.length === 0) return undefined;

  const span = { start: defined(lines[0]).start, end: defined(lines.at(-1)).end };
  const bare = columns.isTagged && tokens.find(({ cells, word }) => cells.length < 2 || !word);
  if (bare)
    return { span, fault: `has "${bare.line.text}" alone on a line. Give each line a token and its tag.` };
  const text = tokens.map(({ word }) => word).join(' ');
  return {
    span,
    get: () => text,
    ...(columns.hasEntities && columns.isTagged && { entities: entitiesOf(tokens, columns), isTagged: true }),
    cellOf: () => sentenceCell(source, lines, tokens, columns),
    append: (copy) => ({
      start: span.end,
      end: span.end,
      replacement: lineEndingAt(source, span.end).repeat(2) + copy,
    }),
  };
}

/** Reads IOB1, IOB2, BIOES, BILOU and bare types. */
function entitiesOf(tokens: Token[], columns: Columns): Entity[] {
  const entities: Entity[] = [];
  for (const { cells, start, end } of tokens) {
    const [, prefix = 'I', type = 'O'] = /^(?:([BIESLU])-)?(.+)$/.exec(tagOf(cells, columns)) ?? [];
    if (type === 'O' || type === '_' || PHRASE.test(type)) continue;
    const open = entities.at(-1);
    if (open?.end === start - 1 && open.type === type && 'IEL'.includes(prefix)) open.end = end;
    else entities.push({ start, end, type });
  }
  return entities;
}
