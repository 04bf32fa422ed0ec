import { lazy } from '../collections';
import { shifted } from '../documents/cells';
import { type DataSet, type Example, locate, parseDataSet } from '../documents/dataSet';
import type { Piece, Reading } from '../documents/pieces';
import { exampleAt, neighboursOf } from '../documents/selection';
import { defined } from '../errors';
import { sum } from '../numbers';
import { contains, type Span } from '../text/spans';
import type { Bound } from './bindings';

/** The example's own number and span count from the piece's start. */
export interface Row {
  example: Example;
  piece: Piece;
}

export function numberOf({ example, piece }: Row): number {
  return piece.firstRow + example.row;
}

export function spanOf({ example, piece }: Row): Span {
  return shifted(example.span, piece.start);
}

/** Where a span of the row's text is written in the file. */
export function locateIn({ example, piece }: Row, span: Span): Span {
  return shifted(locate(piece.dataSet.source, example, span), piece.start);
}

const labelsByPiece = new WeakMap<DataSet, Set<string | null>>();

/** One version of an open data file, read under its binding. Later edits do not change it. */
export class Snapshot {
  readonly pieces: Piece[];
  /** For the format and the columns. */
  readonly outline: Omit<DataSet, 'source' | 'examples' | 'brokenRows'>;
  readonly rowCount: number;
  readonly rows = lazy(() =>
    this.pieces.flatMap((piece) => piece.dataSet.examples.map((example): Row => ({ example, piece }))),
  );
  readonly examples = lazy(() =>
    ([] as Example[]).concat(...this.pieces.map(({ dataSet }) => dataSet.examples)),
  );

  constructor(
    readonly reading: Reading,
    readonly bound: Bound,
    readonly version: number,
    private readonly fileName: string,
  ) {
    this.pieces = reading.pieces;
    this.outline = defined(this.pieces[0]).dataSet;
    this.rowCount = sum(this.pieces.map(({ dataSet }) => dataSet.examples.length));
  }

  /** Each label once, in order of appearance. */
  labels(): (string | null)[] {
    const labelsOf = ({ dataSet }: Piece) => {
      const labels = labelsByPiece.get(dataSet) ?? new Set(dataSet.examples.map(({ label }) => label));
      labelsByPiece.set(dataSet, labels);
      return [...labels];
    };
    return [...new Set(this.pieces.flatMap(labelsOf))];
  }

  /** Those that overlap or touch `span`. */
  rowsIn({ start, end }: Span): Row[] {
    return this.pieces
      .filter((piece) => piece.start <= end && start <= piece.start + piece.dataSet.source.length)
      .flatMap((piece) =>
        piece.dataSet.examples
          .filter(({ span }) => span.start <= end - piece.start && start - piece.start <= span.end)
          .map((example) => ({ example, piece })),
      );
  }

  /** The one row whose text holds or overlaps `span`. */
  rowWith(span: Span): Row | undefined {
    const textOf = (row: Row) => locateIn(row, { start: 0, end: row.example.text.length });
    const [own, another] = this.rowsIn(span);
    if (own)
      return !another && textOf(own).start <= span.end && span.start <= textOf(own).end ? own : undefined;
    // A SQuAD context lies outside the rows that share it.
    const piece = this.pieceAt(span.start);
    return neighboursOf(piece.dataSet.examples, shifted(span, -piece.start))
      .map((example) => ({ example, piece }))
      .find((row) => contains(textOf(row), span));
  }

  /** What a cursor or a selection means. Its example may be part of a row, or no row at all. */
  at(selection: Span): Row {
    const first = this.pieceAt(selection.start);
    const piece = selection.end > first.start + first.dataSet.source.length ? this.whole() : first;
    const { dataSet } = piece;
    return { example: exampleAt(dataSet.source, dataSet, shifted(selection, -piece.start)), piece };
  }

  /** The file as one piece. If it has several, that means reading it all again. */
  whole(): Piece {
    if (!this.reading.layout) return defined(this.pieces[0]);
    const source = this.pieces.map(({ dataSet }) => dataSet.source).join('');
    return {
      dataSet: parseDataSet(source, this.fileName, this.bound.columns),
      start: 0,
      firstRow: 0,
      reach: Infinity,
    };
  }

  /** Of the rows that pass `test`, the nearest to row `number`: where that row is after edits above it. */
  nearest(number: number, test: (row: Row) => boolean): Row | undefined {
    const distanceOf = (row: Row) => Math.abs(numberOf(row) - number);
    return this.rows()
      .filter(test)
      .sort((a, b) => distanceOf(a) - distanceOf(b))[0];
  }

  private pieceAt(offset: number): Piece {
    return defined(this.pieces.findLast(({ start }) => start <= offset));
  }
}
