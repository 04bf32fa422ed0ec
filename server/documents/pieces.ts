import { defined } from '../errors';
import type { ColumnChoice } from './columns';
import { type DataSet, dataSetOf, parseDataSet, readHead } from './dataSet';
import { headOf, newlineOf } from './lines';
import { readerFor } from './reader';

/** In characters: about a millisecond's reading. */
const PIECE_LENGTH = 16_000;
/** A file of fewer pieces is read whole each time, so that its columns are chosen from all that it now holds. */
const MIN_PIECES = 8;

/** A stretch of a file. Its rows' numbers and spans count from its own start, so an edit elsewhere leaves it as it is. */
export interface Piece {
  dataSet: DataSet;
  start: number;
  firstRow: number;
  /** How much text, from its start, its reading depended on. */
  reach: number;
}

/** One version of a file that is being edited. */
export interface Reading {
  length: number;
  pieces: Piece[];
  /** Present if the next version can build on this one. It is the same object for as long as they do. */
  layout?: Pick<ReturnType<typeof readHead>, 'outline' | 'newSplitter'> & { opening: string };
}

/** Reads only what differs from `earlier`, where the format is read by lines. */
export function readPieces(
  source: string,
  fileName: string,
  choice: ColumnChoice,
  earlier?: Reading,
  pieceLength = PIECE_LENGTH,
): Reading {
  const { length } = source;
  const reader = readerFor(fileName, source);
  if ('whole' in reader || length < MIN_PIECES * pieceLength) {
    const dataSet = parseDataSet(source, fileName, choice);
    return { length, pieces: [{ dataSet, start: 0, firstRow: 0, reach: Infinity }] };
  }
  if (earlier?.layout && source.startsWith(earlier.layout.opening)) {
    const kept = unchangedPieces(source, earlier);
    if (kept.before.length + kept.after.length > earlier.pieces.length / 2)
      return { length, layout: earlier.layout, pieces: cut(source, earlier.layout, kept, pieceLength) };
  }
  const { outline, newSplitter, records } = readHead(headOf(source), reader.lines, fileName, choice);
  const layout = { outline, newSplitter, opening: source.slice(0, records[0]?.span.end) };
  return { length, layout, pieces: cut(source, layout, { before: [], after: [] }, pieceLength) };
}

function unchangedPieces(source: string, { pieces, length }: Reading) {
  const isChanged = ({ start, dataSet }: Piece) =>
    start < 0 || source.slice(start, start + dataSet.source.length) !== dataSet.source;
  const sameUntil = pieces.find(isChanged)?.start ?? length;
  const before = pieces.slice(
    0,
    pieces.findIndex(({ start, reach }) => start + reach > sameUntil),
  );
  // The first has the header, which is no header anywhere else.
  const moved = pieces
    .slice(Math.max(1, before.length))
    .map((piece) => ({ ...piece, start: piece.start + source.length - length }));
  const newline = newlineOf(source);
  const after = moved.slice(moved.findLastIndex(isChanged) + 1);
  return { before, after: after.filter(({ start }) => source[start - 1] === newline) };
}

/** Reads on from `before` until it comes to the start of one of `after`, or to the end. */
function cut(
  source: string,
  { outline, newSplitter }: NonNullable<Reading['layout']>,
  { before, after }: { before: Piece[]; after: Piece[] },
  pieceLength: number,
): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  let firstRow = 0;
  const add = ({ dataSet, reach }: Pick<Piece, 'dataSet' | 'reach'>) => {
    pieces.push({ dataSet, reach, start, firstRow });
    start += dataSet.source.length;
    firstRow += dataSet.examples.length + dataSet.brokenRows.length;
  };
  before.forEach(add);
  const split = newSplitter();
  // This takes the splitter past the header.
  if (before.length > 0) split(defined(before[0]).dataSet.source, false);

  const newline = newlineOf(source);
  for (let seen = start; start < source.length;) {
    const rest = after.findIndex((piece) => piece.start === start);
    if (rest >= 0) {
      after.slice(rest).forEach(add);
      break;
    }
    // Waiting for an unfinished row to double keeps the work linear.
    const wanted = source.indexOf(newline, seen + Math.max(pieceLength, seen - start)) + 1 || source.length;
    seen = Math.min(wanted, after.find((piece) => piece.start > 2 * seen - start)?.start ?? Infinity);
    const isLast = seen === source.length;
    // A copy, since a slice would keep this whole version of the file in memory.
    const text = structuredClone(source.slice(start, seen));
    const { records, end } = split(text, isLast);
    const dataSet = dataSetOf(isLast ? text : text.slice(0, end), records, outline);
    if (dataSet.source) add({ dataSet, reach: isLast ? Infinity : text.length });
  }
  return pieces;
}
