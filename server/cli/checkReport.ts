// How `flipword check` shows its findings.
import { plural } from '../numbers';
import type { Finding } from '../workspace/findings';
import type { Colours } from './output';
import type { Overview, Report } from './reports';
import { summing } from './summaries';
import { printable } from './terminal';

/** `isNew` is present if there is a baseline. */
export type CheckedFinding = Finding & { isNew?: boolean };

export interface CheckResult {
  findings: CheckedFinding[];
  /** Why the row may have findings that were not looked for. */
  skipped?: string;
}

export const checkReport: Report<CheckResult> = {
  lines: ({ findings }, _, { colours, file = 'text' }) => findingLines(findings, file, colours),
  newSummary: summing(
    ({ findings }) => ({ findings: findings.length }),
    (totalOf) => `${plural(totalOf('findings'), 'finding')} in ${plural(totalOf('rows'), 'row')}.`,
  ),
  table: {
    columns: ['code', 'severity', 'message', 'isNew'],
    rowsOf: ({ findings }) =>
      findings.map(({ code, severity, message, isNew }) => [code, severity, message, isNew]),
  },
};

export function promptOverview(prompt: string, file: string, findings: CheckedFinding[]): Overview {
  return {
    records: [{ prompt, file, findings }],
    lines: (colours) => [
      ...findingLines(findings, file, colours),
      '',
      `${plural(findings.length, 'finding')} in the prompt.`,
    ],
  };
}

/** Those of the baseline would bury the rest. */
function findingLines(findings: CheckedFinding[], file: string, colours: Colours): string[] {
  return findings
    .filter(({ isNew }) => isNew !== false)
    .map(({ range: { start }, severity, code, message }) => {
      const paint = severity === 'information' ? colours.cyan : colours.yellow;
      const place = `${printable(file)}:${start.line + 1}:${start.character + 1}`;
      return `${place}  ${paint(severity)}  ${printable(message)}  ${colours.dim(code)}`;
    });
}
