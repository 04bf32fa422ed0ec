import type { Neighbour } from '../analyses/corpus/neighbours';
import { type FlagName, FLAGS, type Flags, raisedIn } from '../analyses/flags/flags';
import { defined } from '../errors';
import { percent, plural } from '../numbers';
import { contains } from '../text/spans';
import type { Colours } from './output';
import { excerpt, heading, type Report } from './reports';
import { counting } from './summaries';
import { flagTable } from './tables';
import { printable } from './terminal';

const NAME_WIDTH = Math.max(...FLAGS.map(({ length }) => length));

/** Of a file, only the flagged rows. Of one text, every flag. */
export const flagReport: Report<{ flags: Flags }> = {
  lines({ flags }, { text }, page) {
    const { red, yellow, dim } = page.colours;
    const raised = raisedIn(flags);
    if (raised.length === 0 && page.file !== undefined) return [];
    const marked = raised.flatMap(({ span }) =>
      span && !contains(span, { start: 0, end: text.length }) ? span : [],
    );
    return [
      heading(page, excerpt(text, marked.slice(0, 1), red)),
      ...FLAGS.flatMap((name) => {
        const flag = flags[name];
        if (!flag || (!flag.flagged && page.file !== undefined)) return [];
        const { score, flagged, reason = 'Not flagged.' } = flag;
        const figure = (score === null ? '' : percent(score)).padStart(4);
        return `  ${(flagged ? yellow : dim)(name.padEnd(NAME_WIDTH))}  ${figure}  ${printable(reason)}`;
      }),
    ];
  },
  newSummary() {
    const checked = new Map<
      FlagName,
      { scored: number; flagged: number; lacking: number; reason?: string }
    >();
    let [rows, flaggedRows] = [0, 0];
    return {
      add({ flags }) {
        rows++;
        if (raisedIn(flags).length > 0) flaggedRows++;
        for (const name of FLAGS) {
          const flag = flags[name];
          if (!flag) continue;
          const tally = checked.get(name) ?? { scored: 0, flagged: 0, lacking: 0 };
          checked.set(name, tally);
          tally[flag.score === null ? 'lacking' : 'scored']++;
          if (flag.score === null) tally.reason ??= flag.reason;
          if (flag.flagged) tally.flagged++;
        }
      },
      text() {
        const counts = [...checked]
          .filter(([, { scored }]) => scored > 0)
          .map(([name, { flagged }]) => `${flagged.toLocaleString('en')} ${name}`);
        const gaps = [...checked]
          .filter(([, { lacking }]) => lacking > 0 && rows > 1)
          .map(([name, { lacking, scored, reason }]) => {
            const which = scored > 0 ? `${plural(lacking, 'row')}. The first` : 'any row';
            return `No ${name} score for ${which}: ${printable(defined(reason))}`;
          });
        const total = `Flagged ${flaggedRows.toLocaleString('en')} of ${plural(rows, 'row')}`;
        return [`${total}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`, ...gaps].join('\n');
      },
    };
  },
  table: flagTable,
};

export const negativesReport: Report<{ negatives: Neighbour[] }> = {
  lines: ({ negatives }, { text, label }, page) => [
    heading(page, label === null ? '' : `[${excerpt(label)}]`, excerpt(text)),
    ...negatives.flatMap((negative) => negativeLines(negative, page.colours)).map((line) => `  ${line}`),
  ],
  newSummary: counting('row'),
};

export function negativeLines(
  { similarity, label, text, place, nearestTo }: Neighbour & { nearestTo?: string },
  { dim }: Colours,
): string[] {
  return [
    `${similarity.toFixed(2)}  [${excerpt(label ?? '')}]  ${excerpt(text)}  ${dim(printable(place))}`,
    ...(nearestTo === undefined ? [] : [dim(`      beside: ${excerpt(nearestTo)}`)]),
  ];
}
