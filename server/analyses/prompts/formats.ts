import type { Change } from '../../documents/cells';
import { defined } from '../../errors';
import { findLabel } from '../../models/labelNames';
import { optionListsIn } from '../../text/optionLists';
import { overlaps, type Span, spansOf } from '../../text/spans';

/** A change of layout that leaves every word as it was. */
export interface Format {
  kind: 'separator' | 'case' | 'spacing' | 'option-order' | 'example-order';
  title: string;
  changes: Change[];
}

export interface Layout {
  text: string;
  syntax: readonly Span[];
  /** What must keep its spelling besides the syntax: labels, code, and what the user protects. */
  fixed: readonly Span[];
  labels: readonly string[];
}

/** The name of a field, as in "Review:", at the start of a line or a sentence. */
const KEY = /(?<=^|[.?!}] )\p{L}[\p{L}\d_]{0,20}(?: \p{L}{1,20})?(?=:(?:\s|$))/gmu;
const BULLET = /^ *(?:[-*•]|\(?[A-Za-z\d][.)]) .*$/gm;

export function formatsOf(layout: Layout): Format[] {
  const { text, syntax, fixed } = layout;
  const clear = (spans: Span[], of = [...syntax, ...fixed]) =>
    spans.filter((span) => !of.some((other) => overlaps(span, other)));
  const format = (
    kind: Format['kind'],
    title: string,
    spans: Span[],
    replace: (written: string) => string,
  ): Format => ({
    kind,
    title,
    changes: spans
      .map((span) => ({ ...span, replacement: replace(text.slice(span.start, span.end)) }))
      .filter(({ start, end, replacement }) => replacement !== text.slice(start, end)),
  });
  const at = (pattern: RegExp) => clear(spansOf(text, pattern));
  const keys = at(KEY);
  const colons = keys.map(({ end }) => ({ start: end, end: end + 1 }));
  const afterColons = colons.flatMap(({ end }) => (text[end] === ' ' ? { start: end, end: end + 1 } : []));
  const end = text.trimEnd().length;

  return [
    format('separator', 'A dash in place of each colon', colons, () => ' -'),
    format('case', 'Field names in capitals', keys, (key) => key.toUpperCase()),
    format('spacing', 'Single line breaks', at(/(?<=\S)\n{2,}(?=\S)/g), () => '\n'),
    ...reorderings(layout),
    format('separator', 'A line break after each colon', clear(afterColons), () => '\n'),
    format('case', 'Lower case', at(/\b\p{Lu}\p{Ll}+\b/gu), (word) => word.toLowerCase()),
    format('spacing', 'A blank line for each line break', at(/(?<=\S)\n(?=\S)/g), () => '\n\n'),
    format('separator', 'No full stops at the ends of lines', at(/(?<=[\p{L}"'])\.$/gmu), () => ''),
    format('spacing', 'Spaces in place of line breaks', at(/(?<=[.?!:}])\n+(?=[\p{L}{])/gu), () => ' '),
    format('separator', 'A space before each colon', colons, () => ' :'),
    format('spacing', 'A line for each sentence', at(/(?<=\p{Ll}{2}[.?!]) (?=\p{Lu})/gu), () => '\n'),
    format('separator', 'Field names in bold', keys, (key) => `**${key}**`),
    format('spacing', 'A space at the end', [{ start: end, end }], () => ' '),
  ].filter(({ changes }) => changes.length > 0);
}

function reorderings(layout: Layout): Format[] {
  const { text } = layout;
  const moved = (
    kind: Format['kind'],
    title: string,
    groups: Span[][],
    order: (items: Span[]) => Span[],
  ): Format => ({
    kind,
    title,
    changes: groups
      .toSorted(([a], [b]) => defined(a).start - defined(b).start)
      .flatMap((items) => {
        const others = order(items).map(({ start, end }) => text.slice(start, end));
        return items.map((item, index) => ({ ...item, replacement: defined(others[index]) }));
      }),
  });
  const rotated = ([first, ...rest]: Span[]) => [...rest, defined(first)];
  const long = (groups: Span[][]) => groups.filter(({ length }) => length > 2);
  const [options, examples] = [optionsIn(layout), examplesIn(layout)];
  return [
    moved('option-order', 'Options in reverse', options, (items) => items.toReversed()),
    moved('example-order', 'Examples in reverse', examples, (items) => items.toReversed()),
    moved('option-order', 'The first option last', long(options), rotated),
    moved('example-order', 'The first example last', long(examples), rotated),
  ];
}

/** Lists of the prompt's labels, in a sentence or as bullets. The numbers of a scale keep their order. */
function optionsIn({ text, syntax, labels }: Layout): Span[][] {
  if (/\b(?:respectively|in (?:that|this) order|former|latter)\b/i.test(text)) return [];
  const named = labels.filter((label) => /\p{L}/u.test(label));
  const written = ({ start, end }: Span) => text.slice(start, end);
  const hasLabel = (span: Span) =>
    written(span)
      .split(/[^\p{L}\p{N}_]+/u)
      .slice(0, 4)
      .some((word) => findLabel(named, word));
  const bullets = runsOf(spansOf(text, BULLET).filter(hasLabel), (a, b) => !text.slice(a.end, b.start).trim())
    // A bullet's letter or number moves with it only where it is the label.
    .map((lines) =>
      lines.map((line) => {
        const mark = /^ *\S+ /.exec(written(line))?.[0] ?? '';
        return findLabel(named, mark.replace(/\W/g, ''))
          ? line
          : { start: line.start + mark.length, end: line.end };
      }),
    );
  const inline = optionListsIn(text).filter(
    (list) =>
      list.every((item) => findLabel(named, written(item))) &&
      !bullets.flat().some((line) => overlaps(line, defined(list[0]))),
  );
  return [...bullets, ...inline].filter(
    (list) => list.length > 1 && !list.some((item) => syntax.some((tag) => overlaps(tag, item))),
  );
}

/** Neighbouring runs of lines that have the same two or more field names, such as "Review:" and "Sentiment:". */
function examplesIn({ text, syntax }: Layout): Span[][] {
  const lines = spansOf(text, /^\p{L}[\p{L}\d_ ]{0,30}:\s*\S.*$/gmu).map((span) => ({
    ...span,
    key: text.slice(span.start, text.indexOf(':', span.start)),
  }));
  const opener = lines.find(({ key }, index) =>
    lines.slice(index + 2).some((later) => later.key === key),
  )?.key;
  const blocks = runsOf(lines, (a, b) => b.key !== opener && !text.slice(a.end, b.start).trim())
    .filter((block) => block.length > 1 && block[0]?.key === opener)
    .map((block) => ({
      start: defined(block[0]).start,
      end: defined(block.at(-1)).end,
      keys: block.map(({ key }) => key).join(),
    }))
    .filter((block) => !syntax.some((tag) => overlaps(tag, block)));
  return runsOf(blocks, (a, b) => a.keys === b.keys)
    .filter(({ length }) => length > 1)
    .map((run) => run.map(({ start, end }) => ({ start, end })));
}

function runsOf<T>(items: T[], goesOn: (last: T, next: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && goesOn(defined(last.at(-1)), item)) last.push(item);
    else runs.push([item]);
  }
  return runs;
}
