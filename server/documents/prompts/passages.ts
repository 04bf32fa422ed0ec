import { badInput, defined } from '../../errors';
import { contains, type Span } from '../../text/spans';
import { type Cell, cellOfUnits, shifted } from '../cells';
import { decode } from '../code/decoded';
import { LINE_ENDINGS } from '../code/excerpt';
import { listAt, type Path, scalarOf, type Tree, valueAt } from '../formats/tree';
import { lineEndingAt, lineNumberAt } from '../lines';
import { HEADING, headingOf, roleOf } from './roles';

/** A text, and where it is written. */
export interface Passage {
  text: string;
  cell: Cell;
}

/** A stretch of a file, without the white space around it. Its lines end in LF, whatever the file's do. */
export function passageIn(source: string, { start, end }: Span = { start: 0, end: source.length }): Passage {
  const written = source.slice(start, end);
  const filled = { start: end - written.trimStart().length, end: start + written.trimEnd().length };
  const { text, units } = decode(source, filled, LINE_ENDINGS);
  return { text, cell: cellOfUnits(units, (added) => added.replaceAll('\n', lineEndingAt(source, start))) };
}

export function isChat(value: unknown): boolean {
  return listAt(value).some((turn) => valueAt(turn, 'role') !== undefined);
}

/** The `{role, content}` list at `path`, as one text that `withHeadings` reads. */
export function chatAt(tree: Tree, path: Path): Passage {
  let text = '';
  const units: Span[][] = [];
  const parts: (Span & { cell: Cell })[] = [];
  const turns = listAt(tree.value, ...path);
  turns.forEach((turn, index) => {
    const place = [...path, String(index)];
    const refuse = (fault: string) =>
      badInput(`The message on line ${lineNumberAt(tree.source, tree.spanAt(place).start)} ${fault}`);
    const role = roleOf(scalarOf(valueAt(turn, 'role')) ?? '');
    if (!role) throw refuse('has no known role. Write system, user or assistant.');
    const isOnePart = listAt(turn, 'content').length === 1;
    const keys = isOnePart ? ['content', '0', 'text'] : ['content'];
    const content = valueAt(turn, ...keys);
    if (typeof content !== 'string')
      throw refuse('has no text as its content. Write one, in quotes if it starts with {{.');
    if (`${content}\n`.search(HEADING) >= 0) throw refuse('has a role between ⟦ and ⟧. Use other brackets.');
    if (!content) return;

    const cell = tree.cellAt([...place, ...keys]);
    const heading = turns.length === 1 && role === 'user' ? '' : headingOf(role, text === '');
    const { start } = defined(cell.units[0]);
    units.push(Array<Span>(heading.length).fill({ start, end: start }), cell.units);
    text += heading;
    parts.push({ start: text.length, end: text.length + content.length, cell });
    text += content;
  });

  const rewrite: Cell['rewrite'] = (changes) => {
    if (!changes.every((change) => parts.some((part) => contains(part, change)))) return [];
    const ways = parts.flatMap((part) => {
      const own = changes.filter((change) => contains(part, change));
      return own.length > 0 ? [part.cell.rewrite(own.map((change) => shifted(change, -part.start)))] : [];
    });
    // The best way for each, and then ever safer ones.
    const count = Math.max(1, ...ways.map(({ length }) => length));
    return Array.from({ length: count }, (_, rank) => ways.flatMap((way) => way[rank] ?? way.at(-1) ?? []));
  };
  return { text, cell: { units: units.flat(), rewrite } };
}
