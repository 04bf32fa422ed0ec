import type { Corpus } from '../analyses/corpus/corpus';
import { describeDrift, type Drift } from '../analyses/drift';
import type { Giveaway } from '../analyses/giveaways';
import { MIN_SLICE_TEXTS, type Slice } from '../analyses/slices';
import type { Example } from '../documents/dataSet';
import { defined } from '../errors';
import { percent, plural } from '../numbers';
import { openingOf, shortName } from '../text/excerpts';
import type { Colours } from './output';
import type { Overview } from './reports';
import { printable } from './terminal';

export const SHOWN_SLICES = 10;

export function giveawaysOverview(giveaways: Giveaway[], count: number): Overview {
  const rows = giveaways.map(({ word, column, label, rows, share, usualShare, coverage }) => [
    rows.toLocaleString('en'),
    ...[share, usualShare, coverage].map(percent),
    `${quoted(word)}${column === undefined ? '' : ` in ${shortName(column)}`} → ${shortName(label)}`,
  ]);
  const found =
    giveaways.length === count
      ? `The strongest ${plural(count, 'giveaway')}`
      : plural(giveaways.length, 'giveaway');
  return {
    records: giveaways,
    lines: (colours) => table(['Rows', 'Share', 'Usual', 'Covers', 'Word → label'], rows, colours),
    summary:
      giveaways.length === 0
        ? 'No word predicts a label on its own, beyond what chance would give.'
        : [
            `${found}. Of the rows with the word, "Share" have the label, against "Usual" in the whole file.`,
            '"Covers" is how much of the label has the word.',
            "A word that names its label's topic is harmless. Look for those that should not matter.",
          ].join('\n'),
  };
}

export function driftOverview(drift: Drift, files: [string, string]): Overview {
  const section = (title: string, rows: { name: string; shares: number[] }[], colours: Colours) =>
    table(
      [...files, title],
      rows.map(({ name, shares }) => [...shares.map(percent), name]),
      colours,
    );
  const words = drift.words.map(({ word, shares }) => ({ name: quoted(word), shares }));
  const labels = drift.labels.map(({ label, shares }) => ({ name: shortName(label), shares }));
  const notes = [
    printable(describeDrift(drift, files)),
    words.length + labels.length > 0 &&
      "Each figure above is the share of a file's rows with the word or label.",
    drift.sharedRows > 0 &&
      `Among the rows compared, ${plural(drift.sharedRows, 'text is', 'texts are')} in both files.`,
  ];
  return {
    records: [{ files, ...drift }],
    lines: (colours) =>
      [section('Word', words, colours), section('Label', labels, colours)]
        .flatMap((lines) => (lines.length > 0 ? ['', ...lines] : []))
        .slice(1),
    summary: notes.filter(Boolean).join('\n'),
  };
}

export function slicesOverview(
  slices: Slice[],
  isWrong: (boolean | undefined)[],
  { corpus, examples, count }: { corpus: Corpus; examples: Example[]; count?: number },
): Overview {
  const rowAt = (place: number) => defined(examples[place]).row;
  // Smaller slices may have higher rates by chance, and must not crowd out one that stands out.
  const shown = slices.filter(({ standsOut, wrong }, rank) =>
    count === undefined ? standsOut || (wrong > 0 && rank < SHOWN_SLICES) : rank < count,
  );
  const rows = shown.map(({ words, rows, wrong, errorRate, lowestErrorRate }) => [
    ...[errorRate, lowestErrorRate].map(percent),
    `${wrong.toLocaleString('en')} of ${rows.toLocaleString('en')}`,
    words.map(shortName).join(', ') || '(no word in common)',
  ]);
  return {
    records: slices.slice(0, count).map(({ places, ...slice }) => ({
      ...slice,
      examples: slice.examples.map(({ place, ...example }) => ({ row: rowAt(place), ...example })),
      rowNumbers: places.map(rowAt),
    })),
    lines: (colours) =>
      table(['Errors', 'At least', 'Wrong', 'Slice'], rows, colours).flatMap((line, index) => {
        const slice = shown[index - 1];
        if (!slice) return line;
        const mistakes = slice.examples.filter((example) => example.isWrong);
        return [
          slice.standsOut ? `${line}  ${colours.yellow('stands out')}` : line,
          ...mistakes.map(({ place, text }) =>
            colours.dim(printable(`        ${corpus.placeOf(place)}  ${openingOf(text)}`)),
          ),
        ];
      }),
    summary: describeSlices(slices, isWrong),
  };
}

function describeSlices(slices: Slice[], isWrong: (boolean | undefined)[]): string {
  const judged = isWrong.filter((each) => each !== undefined).length;
  const wrong = isWrong.filter(Boolean).length;
  const total = `Wrong on ${wrong.toLocaleString('en')} of ${plural(judged, 'labelled row')}`;
  if (slices.length === 0)
    return `${total}. A slice needs ${MIN_SLICE_TEXTS} different labelled texts, and none has them.`;
  if (wrong === 0) return `${total}.`;
  const marked = slices.filter(({ standsOut }) => standsOut).length;
  return [
    `${total} (${percent(wrong / judged)}). Of ${plural(slices.length, 'slice')} of similar rows, ${marked === 0 ? 'none stands' : plural(marked, 'stands', 'stand')} out by more than chance.`,
    '"At least" is the lower end of a 95% interval. Under each slice are its most typical mistakes.',
  ].join('\n');
}

function quoted(word: string): string {
  return `"${shortName(word)}"`;
}

/** Figures are set to the right. Users' text goes in the last column, where wide characters cannot upset the others. */
function table(titles: string[], rows: string[][], { bold }: Colours): string[] {
  if (rows.length === 0) return [];
  const cells = [titles, ...rows].map((row) => row.map(printable));
  const widths = titles
    .slice(0, -1)
    .map((_, column) => Math.max(...cells.map((row) => defined(row[column]).length)));
  return cells.map((row, index) => {
    const line = row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  ');
    return index === 0 ? bold(line) : line;
  });
}
