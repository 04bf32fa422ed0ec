import type { Command } from '@commander-js/extra-typings';
import { TRIALS_A_ROW } from '../analyses/rules/rules';
import { Flagger } from '../analyses/flags/flagger';
import { FLAGS, type Flags } from '../analyses/flags/flags';
import type { Compared } from '../analyses/flags/comparisons';
import { defined } from '../errors';
import { Priority } from '../models/model';
import { percent, plural } from '../numbers';
import { searchedRows } from '../workspace/fileRules';
import { findingsOf, flagFindingsOf, rareFlipsOf } from '../workspace/findings';
import { type Report, reportOf, type ReportRow } from '../workspace/report';
import type { Audited } from '../workspace/reportAudit';
import { NEEDS_REFERENCE } from '../workspace/reportFlags';
import { htmlOf } from '../workspace/reportHtml';
import { reportedRules } from '../workspace/reportRules';
import { checkRow, Step } from '../workspace/rowCheck';
import { withCheckOptions } from './checkOptions';
import { dependenciesOf } from './corpora';
import type { Input } from './input';
import { FILE_HELP, longRunOptions, printingCommand, withColumns } from './options';
import { AT_ONCE, runOnModel } from './run';
import { countOf, lineOf } from './selection';
import { tell } from './terminal';

const DEFAULT_NAME = 'flipword-report.html';
const LEFT_OUT = 'Left out by --no-flags.';

export function addReportCommand(program: Command, signal: AbortSignal): void {
  const command = printingCommand(program, 'report', "write the editor's report as one HTML file")
    .argument('<file>', FILE_HELP)
    .option('--cases <file>', 'if FILE is a prompt, the data file with its cases')
    .option('--no-rules', 'leave out what "flipword rules" finds');
  withCheckOptions(longRunOptions(withColumns(command)))
    .addHelpText('after', `\nWithout --out, it writes ${DEFAULT_NAME}. --json prints its figures instead.`)
    .action(async (file, options) => {
      const out = options.out ?? (options.json ? undefined : DEFAULT_NAME);
      let headline: string | undefined;
      const settings = { ...options, out, isStrict: true, needsAllRows: true };
      await runOnModel(file, settings, signal, async (examiner, { input, registry, source, compared }) => {
        const corpora = await compared();
        const { model } = examiner;
        const language = options.rewordings ? examiner.options.language : undefined;
        const flagger = options.flags && new Flagger(registry, { ...examiner.options, ...corpora, model });
        return {
          concurrency: AT_ONCE.searching,
          dependsOn: flagger ? dependenciesOf(corpora) : {},
          closing: {
            queries: options.rules ? TRIALS_A_ROW * countOf(input, options) : 0,
            overview: () => Promise.resolve({ records: [], lines: () => [] }),
          },
          async examine(example, scheduling, part): Promise<ReportRow> {
            const { row, text, label, span } = example;
            const check = await checkRow(examiner, example, Step.rareFlips, {
              ...{ typoRate: options.typoRate, seed: options.seed, ...scheduling },
              language,
            });
            const flags = flagger ? await flagger.flag(example, scheduling) : {};
            const findings = [
              ...findingsOf(example, check, examiner, options),
              ...flagFindingsOf(example, flags, examiner.options),
            ];
            const shown = findings.filter(({ ignoredBy }) => !ignoredBy);
            return {
              ...{ row, line: lineOf(part, span), text, label, check },
              findings: shown.map(({ code, flip }) => ({ code, flip })),
              flags: withoutNeighbours(flags),
              rareFlip: rareFlipsOf({ check, findings })[0],
            };
          },
          async conclude(results) {
            const { examples, brokenRows } = input.dataSet;
            const total = countOf(input, { limit: options.limit });
            const report = reportOf(flagger ? results.map(asFullyFlagged) : results, total);
            const { rows, accuracy, causes, flags } = report;
            const byRow = new Map(examples.map((example) => [example.row, example]));
            const ruleBasis = options.rules && {
              model,
              rows: searchedRows(
                results.map(({ row, line, check }) => ({
                  check,
                  example: { ...defined(byRow.get(row)), line },
                })),
              ),
              options: { ...examiner.options, language, priority: Priority.background, signal },
            };
            const records = [{ file: input.file, rows, accuracy, causes, flags }];
            headline = headlineOf(report);
            if (options.json) {
              const rules = ruleBasis ? (await reportedRules(ruleBasis)).rules : undefined;
              return { records: records.map((record) => ({ ...record, rules })), lines: () => [] };
            }

            const skipped = flagger
              ? { leak: corpora.reference ? undefined : NEEDS_REFERENCE }
              : Object.fromEntries(FLAGS.map((name) => [name, LEFT_OUT]));
            const audited = {
              ...auditedOf(input, corpora, results, options.flags, signal),
              rules: () => ruleBasis || { note: 'Left out by --no-rules.' },
            };
            const html = await htmlOf(
              {
                ...{ file: audited.corpus.rows.name, model: source.name, isScanning: false, report },
                flagging: { skipped, needsDownload: false },
              },
              audited,
              {
                hasRewordings: options.rewordings,
                brokenRows: brokenRows.length,
                firstOf: total < examples.length ? examples.length : undefined,
              },
            );
            return { records, lines: () => [html] };
          },
        };
      });
      if (headline !== undefined && out !== undefined) {
        tell(headline);
        tell(`The report is in ${out}.`);
      }
    });
}

/** They are most of a row's result, and the report does not show them. */
function withoutNeighbours(flags: Flags): Flags {
  return Object.fromEntries(
    Object.entries(flags).map(([name, flag]) => [name, { ...flag, nearest: undefined }]),
  );
}

/** A flag that has no meaning for a row still counts as checked, which a result in JSON cannot say. */
function asFullyFlagged(row: ReportRow): ReportRow {
  return { ...row, flags: Object.fromEntries(FLAGS.map((name) => [name, row.flags?.[name]])) };
}

function auditedOf(
  { dataSet: { examples } }: Input,
  { own, reference }: Compared,
  results: ReportRow[],
  usesHelperModels: boolean,
  signal: AbortSignal,
): Omit<Audited, 'rules'> {
  const corpus = defined(own);
  const byRow = new Map(results.map((result) => [result.row, result]));
  return {
    corpus,
    choices: {},
    scheduling: { priority: Priority.background, signal },
    results: () => examples.map(({ row }) => byRow.get(row)),
    rowAt: (place) => ({ ...defined(examples[place]), line: defined(corpus.lineOf(place)) }),
    other: () => Promise.resolve(reference),
    until: () => (usesHelperModels ? undefined : { note: LEFT_OUT }),
  };
}

function headlineOf({ rows, accuracy: { isLabelled, clean, attacked }, flags }: Report): string {
  if (attacked.rows === 0) return 'No row was checked.';
  const held = percent(attacked.held / attacked.rows);
  const checked = rows.complete < rows.total ? `a sample of ${rows.complete.toLocaleString('en')} of ` : '';
  return [
    `Checked ${checked}${plural(rows.total, 'row')}.`,
    isLabelled
      ? `Accuracy: ${percent(clean.right / clean.rows)} clean, ${held} under attack.`
      : `Answers that hold under attack: ${held}.`,
    `Rows with findings: ${rows.withFindings.toLocaleString('en')}.`,
    ...(flags.checked > 0 ? [`Flagged: ${flags.flagged.toLocaleString('en')}.`] : []),
  ].join(' ');
}
