import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { DEFAULT_RULE_COUNT, type Rule, rulesFrom, TRIALS_A_ROW } from '../analyses/rules/rules';
import type { Example } from '../documents/dataSet';
import { badInput, defined } from '../errors';
import { Priority } from '../models/model';
import { plural } from '../numbers';
import { diffOf } from '../text/edits';
import { describeChange } from '../workspace/answerWords';
import { CASES_NAME } from '../workspace/fileNames';
import { flipsIn, type RowFlips, searchedRows } from '../workspace/fileRules';
import type { PlacedExample } from '../workspace/reportRules';
import { withModelFlags } from './modelChoice';
import {
  commaList,
  FILE_HELP,
  longRunOptions,
  printingCommand,
  seedOption,
  wholeNumberFrom,
  withColumns,
} from './options';
import type { Colours } from './output';
import { Progress } from './progress';
import { caseSaver } from './ruleCases';
import { AT_ONCE, runOnModel } from './run';
import { countOf, lineOf } from './selection';
import { printable, tell } from './terminal';

const EXAMPLES_SHOWN = 3;

export function addRulesCommand(program: Command, signal: AbortSignal): void {
  const command = printingCommand(program, 'rules', 'generalise the flips into rules, such as "movie → film"')
    .argument('<file>', FILE_HELP)
    .option('--cases <file>', 'if FILE is a prompt, the data file with its cases')
    .option('--count <n>', 'the most rules to show', wholeNumberFrom(1), DEFAULT_RULE_COUNT)
    .option(
      '--save-cases <rules>',
      `add these rules' flips to ${CASES_NAME}: "all", or numbers such as 1,3`,
      chosenRules,
    )
    .addOption(seedOption());
  withModelFlags(longRunOptions(withColumns(command))).action((file, { saveCases, count, ...options }) =>
    runOnModel(file, options, signal, (examiner, { input, source }) => {
      const save = saveCases && caseSaver(input, source, options.model);
      let examples: Example[] = [];
      return {
        concurrency: AT_ONCE.searching,
        examine: async (example, scheduling, part): Promise<RowFlips & { line: number }> => ({
          ...(await flipsIn(examiner, example, { seed: options.seed, ...scheduling })),
          line: lineOf(part, example.span),
        }),
        // The stand-in that counts calls never flips, so it suggests no rule.
        closing: {
          queries: TRIALS_A_ROW * countOf(input, options),
          overview(all) {
            examples = all;
            return Promise.resolve({ records: [], lines: () => [] });
          },
        },
        async conclude(results) {
          const rows = searchedRows(
            results.map((check, index) => ({
              check,
              example: { ...defined(examples[index]), line: check.line },
            })),
          );
          const progress = new Progress('Trying rules on rows', rows.length);
          const { rules, summary } = await rulesFrom(examiner.model, rows, {
            ...{ ...examiner.options, count, priority: Priority.background, signal },
            onRow: (done) => {
              progress.moveTo(done);
            },
          }).finally(progress.stop.bind(progress));
          if (save) tell(save(picked(rules, saveCases).flatMap(({ cases }) => cases)));
          const left = results.length - rows.length;
          return {
            records: rules.map(recordOf),
            lines: (colours) =>
              rules.flatMap((rule, index) => linesOf(rule, index, input.file ?? '', colours)),
            summary:
              left > 0 ? `${summary} Left out: ${plural(left, 'row')} without a right answer.` : summary,
          };
        },
      };
    }),
  );
}

function chosenRules(list: string): 'all' | number[] {
  if (list === 'all') return list;
  if (!/^\s*[1-9]\d*\s*(,\s*[1-9]\d*\s*)*$/.test(list))
    throw new InvalidArgumentError('Give "all", or the numbers of rules, such as 1,3.');
  return commaList(list).map(Number);
}

function picked<T>(rules: T[], chosen: 'all' | number[]): T[] {
  if (chosen === 'all') return rules;
  const missing = chosen.find((number) => number > rules.length);
  if (missing === undefined) return rules.filter((_, index) => chosen.includes(index + 1));
  throw badInput(
    `There is no rule ${missing}: the run found ${plural(rules.length, 'rule')}. Nothing was saved. Leave out --save-cases to see them.`,
  );
}

function recordOf({ cases, ...rule }: Rule<PlacedExample>, index: number) {
  return {
    rule: index + 1,
    ...rule,
    cases: cases.map(({ subject: { row, line, text }, original, flip, isSource }) => ({
      ...{ row, line, text, isSource },
      prediction: original.prediction,
      variant: flip,
    })),
  };
}

function linesOf(rule: Rule<PlacedExample>, index: number, file: string, { bold, dim, red, green }: Colours) {
  const { name, pattern, summary, flips, newRows, cases } = rule;
  const marks = {
    removed: (text: string) => red(`[-${text}-]`),
    added: (text: string) => green(`{+${text}+}`),
  };
  return [
    ...(index > 0 ? [''] : []),
    `${index + 1}. ${bold(printable(name))}  ${dim(pattern.kind)}`,
    `   ${summary}${newRows < flips ? ` The rules above flip ${flips - newRows} of these rows too.` : ''}`,
    ...cases.slice(0, EXAMPLES_SHOWN).flatMap(({ subject, original, flip, isSource }) => [
      `   ${dim(printable(`${file}:${subject.line}`))}  ${printable(describeChange(original, flip))}${isSource ? dim('  suggested it') : ''}`,
      `     ${diffOf(subject.text, flip.edits)
        .map(({ change, text }) => (change ? marks[change](printable(text)) : printable(text)))
        .join('')}`,
    ]),
  ];
}
