import { defined } from '../errors';
import { overlaps, type Span, splitAt } from '../text/spans';

/** A replacement of one span of a string. */
export interface Change extends Span {
  replacement: string;
}

/** Where one value of a file is written, and how to change it there. */
export interface Cell {
  /** The source span of each UTF-16 unit of the value. */
  units: Span[];
  /** Ways to make these changes to the value, best first, each as changes to the source. */
  rewrite: (changes: Change[]) => Change[][];
}

/** `changes` are in order and apart. */
export function applyChanges(text: string, changes: Change[]): string {
  return splitAt(text, changes)
    .map((piece) => piece.span?.replacement ?? piece.text)
    .join('');
}

export function shifted<S extends Span>(span: S, distance: number): S {
  return { ...span, start: span.start + distance, end: span.end + distance };
}

export function spanOfUnits(units: Span[], { start, end }: Span): Span {
  const first = units[start]?.start ?? defined(units.at(-1)).end;
  return { start: first, end: start === end ? first : defined(units[end - 1]).end };
}

/** The units of what is written at `span`. A match of `escapes` stands for `lengthOf` units, all else for itself. */
export function unitsAt(
  source: string,
  span: Span,
  escapes?: RegExp,
  lengthOf: (escape: string) => number = () => 1,
): Span[] {
  const units: Span[] = [];
  let position = span.start;
  const copyUpTo = (end: number) => {
    while (position < end) units.push({ start: position, end: ++position });
  };
  for (const { index, 0: escape } of escapes ? source.slice(span.start, span.end).matchAll(escapes) : []) {
    copyUpTo(span.start + index);
    const unit = { start: position, end: (position += escape.length) };
    for (let count = lengthOf(escape); count > 0; count--) units.push(unit);
  }
  copyUpTo(span.end);
  return units;
}

/** A cell that is changed where it stands, so that the rest of it keeps its spelling. */
export function cellOfUnits(units: Span[], escape = (text: string) => text): Cell {
  const inSource = (change: Change) => ({
    ...spanOfUnits(units, change),
    replacement: escape(change.replacement),
  });
  return { units, rewrite: (changes) => [changes.map(inSource)] };
}

export function plainCell(source: string, span: Span): Cell {
  return cellOfUnits(unitsAt(source, span));
}

/** The cell of a part of the value. */
export function partOfCell({ units, rewrite }: Cell, { start, end }: Span): Cell {
  return {
    units: units.slice(start, end),
    rewrite: (changes) => rewrite(changes.map((change) => shifted(change, start))),
  };
}

/** Syntax within a value that is no part of its text. */
export interface Mark extends Span {
  /** Text inserted at its place goes before it, not after. */
  opens: boolean;
}

export function withoutMarks(value: string, marks: Mark[]): string {
  return applyChanges(
    value,
    marks.map((mark) => ({ ...mark, replacement: '' })),
  );
}

/** The cell of a value without its marks, which no change may touch. */
export function cellWithoutMarks({ units, rewrite }: Cell, marks: Mark[]): Cell {
  const kept: Span[] = [];
  let position = 0;
  for (const { start, end } of [...marks, { start: units.length, end: units.length }]) {
    while (position < start) kept.push({ start: position, end: ++position });
    position = end;
  }
  const inValue = (change: Change): Change => {
    if (change.start < change.end) return { ...change, ...spanOfUnits(kept, change) };
    let at = kept[change.start - 1]?.end ?? 0;
    for (const mark of marks) if (mark.start === at && !mark.opens) at = mark.end;
    return { ...change, start: at, end: at };
  };
  return {
    units: kept.map(({ start }) => defined(units[start])),
    rewrite(changes) {
      const moved = changes.map(inValue);
      return moved.some((change) => marks.some((mark) => overlaps(mark, change))) ? [] : rewrite(moved);
    },
  };
}
