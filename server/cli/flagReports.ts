import type { Neighbour } from '../analyses/corpus/neighbours';
import { FLAGS, type Flags, raisedIn } from '../analyses/flags/flags';
import { defined } from '../errors';
import { percent, plural } from '../numbers';
import { contains } from '../text/spans';
import type { Colours } from './output';
import { excerpt, heading, type Report } from './reports';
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
  summary(results) {
    const checked = FLAGS.flatMap((name) => {
      const all = results.flatMap(({ flags }) => flags[name] ?? []);
      const lacking = all.filter(({ score }) => score === null);
      const count = all.filter(({ flagged }) => flagged).length;
      return all.length > 0 ? { name, count, lacking, isScored: lacking.length < all.length } : [];
    });
    const flagged = results.filter(({ flags }) => raisedIn(flags).length > 0).length;
    const counts = checked
      .filter(({ isScored }) => isScored)
      .map(({ name, count }) => `${count.toLocaleString('en')} ${name}`);
    const gaps = checked
      .filter(({ lacking }) => lacking.length > 0 && results.length > 1)
      .map(({ name, lacking, isScored }) => {
        const which = isScored ? `${plural(lacking.length, 'row')}. The first` : 'any row';
        return `No ${name} score for ${which}: ${printable(defined(lacking[0]?.reason))}`;
      });
    const total = `Flagged ${flagged.toLocaleString('en')} of ${plural(results.length, 'row')}`;
    return [`${total}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`, ...gaps].join('\n');
  },
};

export const negativesReport: Report<{ negatives: Neighbour[] }> = {
  lines: ({ negatives }, { text, label }, page) => [
    heading(page, label === null ? '' : `[${excerpt(label)}]`, excerpt(text)),
    ...negatives.flatMap((negative) => negativeLines(negative, page.colours)).map((line) => `  ${line}`),
  ],
  summary: (results) => `${plural(results.length, 'row')}.`,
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
