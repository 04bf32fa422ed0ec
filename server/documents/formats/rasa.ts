import { lazy } from '../../collections';
import type { Span } from '../../text/spans';
import { type Cell, cellWithoutMarks, type Mark, partOfCell, spanOfUnits, withoutMarks } from '../cells';
import { filledLines, lineEndingAt, linePrefix } from '../lines';
import type { Entity, RawRecord, SoundRecord, Table } from '../records';
import { isObject, listAt, type Path, scalarOf, type Tree, valueAt } from './tree';

/** `[text](type)`, `[text](type:value)`, `[text]{"entity": "type"}` or `[text][{"entity": "type"}, …]`. */
const ENTITY = /\[([^[\]]+)\](\([^:)]+(?::[^)]+)?\)|\{[^}]+\}|\[\s*\{.*?\}\s*\])/g;

/** The examples of each intent. Synonyms, regular expressions and lookup tables are not rows. */
export function readRasa(tree: Tree): Table {
  const records = listAt(tree.value, 'nlu').flatMap((block, index) => {
    const intent = scalarOf(valueAt(block, 'intent'));
    if (intent === undefined) return [];
    const path = ['nlu', String(index), 'examples'];
    const examples = valueAt(block, 'examples');
    if (typeof examples === 'string') return recordsInBlock(tree, path, examples, intent);
    return listAt(examples).map((_, item) => listedRecord(tree, [...path, String(item)], intent));
  });
  return {
    format: 'Rasa NLU',
    isRecognised: true,
    columns: ['text', 'intent'],
    defaults: { textColumn: 'text', labelColumn: 'intent' },
    records,
  };
}

/** The usual form: one string, with a dash before the example on each line. */
function recordsInBlock({ source, cellAt }: Tree, path: Path, block: string, intent: string): RawRecord[] {
  const { units } = cellAt(path);
  // Asked for again on demand, since the units of a whole file are too many to keep.
  const cell = lazy(() => cellAt(path));
  return filledLines(block).flatMap((line): RawRecord | [] => {
    if (line.text.startsWith('#')) return [];
    const span = spanOfUnits(units, line);
    if (!line.text.startsWith('-'))
      return { span, fault: 'does not start with "- ", so Rasa skips it. Add that.' };
    const marked = line.text.slice(1).trimStart();
    const part = { start: line.end - marked.length, end: line.end };
    const append = (copy: string) => {
      const indent = linePrefix(source, span.start);
      const lineBreak = indent.trim() ? '\\n' : lineEndingAt(source, span.end) + indent;
      return { start: span.end, end: span.end, replacement: lineBreak + copy };
    };
    return { ...markedRecord(span, marked, intent, () => partOfCell(cell(), part)), append };
  });
}

/** The form that gives each example its own `text` and `metadata`. */
function listedRecord(tree: Tree, item: Path, intent: string): RawRecord {
  const path = isObject(valueAt(tree.value, ...item)) ? [...item, 'text'] : item;
  const value = scalarOf(valueAt(tree.value, ...path)) ?? '';
  const part = { start: value.length - value.trimStart().length, end: value.trimEnd().length };
  return {
    ...markedRecord(tree.spanAt(item), value.trim(), intent, () => partOfCell(tree.cellAt(path), part)),
    append: (copy) => tree.appendAfter(item, copy),
  };
}

function markedRecord(span: Span, marked: string, intent: string, markedCell: () => Cell): SoundRecord {
  const marks: Mark[] = [];
  const entities: Entity[] = [];
  let removed = 0;
  for (const { index, 0: whole, 1: words = '', 2: annotation = '' } of marked.matchAll(ENTITY)) {
    const type = /(?<=^\()[^:)]+|(?<="entity"\s*:\s*")[^"]*/.exec(annotation)?.[0] ?? 'entity';
    entities.push({ start: index - removed, end: index - removed + words.length, type });
    marks.push(
      { start: index, end: index + 1, opens: true },
      { start: index + 1 + words.length, end: index + whole.length, opens: false },
    );
    removed += whole.length - words.length;
  }
  const text = withoutMarks(marked, marks);
  return {
    span,
    entities,
    isGrouped: true,
    get: (column) => (column === 'text' ? text : intent),
    cellOf: () => cellWithoutMarks(markedCell(), marks),
  };
}
