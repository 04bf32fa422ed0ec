import { badInput } from '../../errors';
import type { Span } from '../../text/spans';
import { MAX_COLUMNS } from '../limits';
import type { RawRecord, Value } from '../records';
import { type Row, type Shape, shapeOf } from './shapes';
import {
  isContainer,
  isObject,
  NUMBER_OR_BOOLEAN,
  type Path,
  scalarOf,
  type Tree,
  typedAt,
  valueAt,
} from './tree';

/** Of a list of objects within a row, only so many have their fields listed as columns. */
const ITEMS_LISTED = 5;
const MAX_COLUMNS_IN_ROW = 500;

/** The shape and the columns of a sample of JSON or YAML rows. */
export function layoutOf(sample: Row[]) {
  const shape = shapeOf(sample);
  const columns = new Set<string>();
  for (const row of sample) {
    const own = columnsOf(row.value).filter((column) => !shape.hidden?.test(column));
    for (const column of [...own, ...Object.keys({ ...row.outer, ...shape.fieldsOf?.(row) })])
      columns.add(column);
  }
  return { shape, columns: [...columns].slice(0, MAX_COLUMNS), defaults: shape.defaults };
}

/** Dotted paths. A bare string is the column "text", and a row that is a list has columns numbered from 1. */
export function columnsOf(row: unknown): string[] {
  if (!isContainer(row)) return typeof row === 'string' ? ['text'] : [];
  const columns: string[] = [];
  const pending = Object.entries(row).map(([key, value]) => ({
    name: Array.isArray(row) ? String(Number(key) + 1) : key,
    value,
  }));
  // Breadth first and bounded, since YAML's aliases can make a small row vast.
  for (const { name, value } of pending) {
    if (!isContainer(value) || valueOf(value)) columns.push(name);
    else if (pending.length < MAX_COLUMNS_IN_ROW) {
      const entries = Object.entries(Array.isArray(value) ? value.slice(0, ITEMS_LISTED) : value);
      for (const [key, inner] of entries) pending.push({ name: `${name}.${key}`, value: inner });
    }
  }
  return columns;
}

export function valueOf(value: unknown): Value {
  if (!Array.isArray(value)) return scalarOf(value);
  return value.some(isContainer) ? undefined : value.flatMap((item) => scalarOf(item) ?? []);
}

function pathOf(row: unknown, column: string): Path | undefined {
  if (!isContainer(row)) return column === 'text' ? [] : undefined;
  return dottedPath(
    row,
    Array.isArray(row) ? column.replace(/^\d+/, (number) => String(Number(number) - 1)) : column,
  );
}

/** A key may itself hold dots. */
function dottedPath(value: unknown, name: string): Path | undefined {
  if (valueAt(value, name) !== undefined) return [name];
  for (let dot = name.indexOf('.'); dot >= 0 && isContainer(value); dot = name.indexOf('.', dot + 1)) {
    const key = name.slice(0, dot);
    const rest = dottedPath(valueAt(value, key), name.slice(dot + 1));
    if (rest) return [key, ...rest];
  }
  return undefined;
}

export function recordOf(row: Row, shape: Shape, span: Span, treeIn: (source: string) => Tree): RawRecord {
  const { value, outer } = row;
  if (!isContainer(value) && typeof value !== 'string')
    return { span, fault: 'is not an object, a list or a text. Write one such as {"text": "…"}.' };
  const fields = shape.fieldsOf ? { ...outer, ...shape.fieldsOf(row) } : outer;
  const fieldOf = (column: string) => (fields && Object.hasOwn(fields, column) ? fields[column] : undefined);
  return {
    span,
    answers: shape.answersOf?.(row),
    get(column) {
      const field = fieldOf(column);
      if (field) return field.value;
      const path = pathOf(value, column);
      return path && valueOf(valueAt(value, ...path));
    },
    typed(column, source) {
      const field = fieldOf(column);
      const path = field ? undefined : pathOf(value, column);
      const found = path ? valueAt(value, ...path) : field?.value;
      // Most values are plainly texts, and a line's tree is slow to make.
      const isText = typeof found === 'string' && !NUMBER_OR_BOOLEAN.test(found);
      return path && !isText ? typedAt(treeIn(source), [...row.path, ...path]) : found;
    },
    cellOf(column, source) {
      const field = fieldOf(column);
      const path = field ? field.path : [...row.path, ...(pathOf(value, column) ?? [])];
      if (!path) throw badInput(`"${column}" is not written in one place. Choose another text column.`);
      const cell = treeIn(source).cellAt(path);
      return column === shape.counted || holdsOffsets(value) ? { ...cell, rewrite: refuseCounted } : cell;
    },
  };
}

/** Whether the row marks spans of its text by position, as Label Studio does for entities. */
function holdsOffsets(row: unknown): boolean {
  const columns = isObject(row) ? columnsOf(row) : [];
  return columns.some(
    (column) => /\.\d+\.(?:value\.)?start$/.test(column) && columns.includes(column.replace(/start$/, 'end')),
  );
}

function refuseCounted(): never {
  throw badInput('The row marks places in this text by counting characters, so edit both by hand.');
}
