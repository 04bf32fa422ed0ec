import { existsSync } from 'node:fs';
import type { Command } from '@commander-js/extra-typings';
import { badInput } from '../errors';
import type { ModelTask } from '../models/model';
import { plural, precisePercent, sum } from '../numbers';
import { CONFIG_NAME } from '../workspace/fileNames';
import { type Baseline, publicNameOf, readBaseline, writeBaseline } from '../workspace/gate/baseline';
import { figuresOfBaseline } from '../workspace/gate/comparing';
import { isOverall } from '../workspace/gate/figures';
import { freezeSuite } from '../workspace/gate/freezing';
import { baselineFileOf, pathInSuite, suiteFileFor } from '../workspace/gate/places';
import { type NextBaseline, nextBaseline, rowsToAsk } from '../workspace/gate/refreezing';
import { coverageOf, examinerFor } from '../workspace/gate/scoring';
import { readSuite, type Suite, writeSuite } from '../workspace/gate/suite';
import { judgeFigures } from '../workspace/gate/verdict';
import { heldTo, refuseOtherYardstick } from '../workspace/gate/yardstick';
import { describeSensitivity, describeSuiteCoverage, gateLines } from './gateReport';
import { type ModelFlags, withModelFlags } from './modelChoice';
import {
  FILE_HELP,
  maxSkippedOption,
  sampleOption,
  seedOption,
  wholeNumberFrom,
  withColumns,
} from './options';
import { openOutput } from './output';
import { withModels } from './run';
import { adviceOn } from './labelAdvice';
import {
  announceCalls,
  type ChoiceFlags,
  choicesOf,
  readRows,
  refuseFlags,
  setUpOfSuite,
  termsOf,
  variantsOption,
  withProgress,
} from './suiteInput';
import { ExitStatus, printable, tell } from './terminal';

type FreezeOptions = ChoiceFlags &
  ModelFlags & { name?: string; maxSkipped: number; json?: boolean; unstored: string[] };

/** These change the model's answers, and belong to it and not to the suite. */
const UNSTORED =
  `--task --labels --max-tokens --max-reply-tokens --temperature --threshold --abstain-below --same`.split(
    ' ',
  );

export function addFreezeCommand(program: Command, signal: AbortSignal): void {
  const command = withModelFlags(
    withColumns(
      program
        .command('freeze')
        .description('save variants of a file\'s rows, and the model\'s results on them, for "flipword test"')
        .argument('<file>', FILE_HELP)
        .option('--cases <file>', 'if FILE is a prompt, the data file with its cases')
        .option('--name <name>', "the suite's name, if one file is to have several")
        .option('--limit <n>', 'only the first N examples', wholeNumberFrom(1))
        .addOption(sampleOption())
        .addOption(seedOption().default(undefined))
        .addOption(variantsOption())
        .option('--rewordings', 'make rewordings again, after --no-rewordings')
        .option('--no-rewordings', 'make no rewordings, which take longest')
        .addOption(maxSkippedOption())
        .option('--json', 'print one JSON object'),
    ),
  )
    .addHelpText(
      'after',
      '\nFreezing a file again keeps the options that are not given, and the baseline of unchanged rows.',
    )
    .action((file, options, { options: known }) => {
      const given = known.filter(
        (option) => UNSTORED.includes(option.long ?? '') && option.attributeName() in options,
      );
      return freezeFile(file, { ...options, unstored: given.flatMap(({ long }) => long ?? []) }, signal);
    });
  refuseFlags(command, ['--from', '--to', '--dry-run'], 'a frozen suite');
}

async function freezeFile(file: string, options: FreezeOptions, signal: AbortSignal): Promise<void> {
  const suiteFile = suiteFileFor('.', file, options.name);
  const baselineFile = baselineFileOf(suiteFile);
  const earlier = {
    suite: existsSync(suiteFile) ? readSuite(suiteFile) : undefined,
    baseline: readBaseline(baselineFile),
  };
  if (earlier.suite && earlier.suite.choices.file !== pathInSuite(suiteFile, file))
    throw badInput(
      `${suiteFile} is the suite of ${earlier.suite.choices.file}. Give this one another --name.`,
    );
  const choices = choicesOf(suiteFile, file, options, earlier.suite?.choices);
  const { input, examples, rows, broken } = await readRows(suiteFile, choices, options);
  // An open quote can swallow the rest of a file, and those rows would lose their baseline.
  if (broken > 0)
    throw badInput(`${plural(broken, 'row')} cannot be read, so nothing was frozen. Correct the file.`);
  const { source, labels } = setUpOfSuite(suiteFile, choices, options);
  const output = openOutput(undefined, []);

  const work: Parameters<typeof withModels>[1] = async (registry, language) => {
    const examiner = await examinerFor(registry, heldTo(source, earlier.baseline?.yardstick), rows, labels);
    if (earlier.baseline) refuseOtherYardstick(examiner.model, earlier.baseline.yardstick, baselineFile);
    const advice = adviceOn(examiner.labels);
    if (advice && examiner.labels.isMismatch) throw badInput(advice);
    if (advice) tell(advice);
    const suite = await withProgress('Making variants', rows.length, (onRow) =>
      freezeSuite(examples, examiner.model, choices, {
        ...termsOf(input),
        language,
        earlier: earlier.suite,
        signal,
        onRow,
      }),
    );
    const asked = Object.values(rowsToAsk(suite, earlier, examiner)).flat();
    announceCalls(source, asked);
    const next = await withProgress('Scoring', asked.length, (onRow) =>
      nextBaseline(suite, earlier, { examiner, name: publicNameOf(source) }, { ...options, signal, onRow }),
    );
    const { baseline, check, added, problems } = next;
    if (baseline) {
      // A suite without its baseline fails, so a crash between these two lets nothing through.
      writeSuite(suiteFile, suite);
      writeBaseline(baselineFile, baseline);
    } else process.exitCode = ExitStatus.notPassed;

    const isBound = options.model === undefined || input.binding?.model === options.model;
    const test = isBound ? 'flipword test' : `flipword test --model ${quoted(options.model ?? '')}`;
    const coverage = coverageOf(added);
    if (options.json) {
      const counts = { rows: suite.rows.length, added: added.length, coverage };
      const files = { suite: suiteFile, baseline: baselineFile, model: source.name };
      await output.write([JSON.stringify({ ...files, isWritten: !!baseline, problems, ...counts, check })]);
      return;
    }
    await output.write([
      ...(check
        ? [printable(`${source.name} against the baseline so far:`), ...gateLines(check, output.colours), '']
        : []),
      ...(added.length > 0 ? [describeSuiteCoverage(coverage)] : []),
      ...(baseline
        ? [
            ...summaryOf(suite, baseline, next, { task: examiner.model.task, model: source.name }),
            `Commit ${suiteFile} and ${baselineFile}, and run: ${test}`,
            ...(options.unstored.length > 0
              ? [
                  `Give it the same ${options.unstored.join(', ')}, or put that with the model in ${CONFIG_NAME}.`,
                ]
              : []),
            ...(isBound ? [] : [`For a plain "flipword test", bind ${file} to the model in ${CONFIG_NAME}.`]),
          ]
        : check?.outcome === 'failed'
          ? [
              `Nothing was written, since this model would set the baseline of new rows. Accept it first with "${test} --update", or delete ${baselineFile} to start again.`,
            ]
          : [...problems, 'Nothing was written.']
      ).map(printable),
    ]);
  };
  await withModels(signal, work, { approve: () => options.approve === true });
}

function summaryOf(
  { rows }: Suite,
  baseline: Baseline,
  { added }: NextBaseline,
  { task, model }: { task: ModelTask; model: string },
): string[] {
  const variants = plural(sum(rows.map((row) => row.variants.length)), 'variant');
  const scored = added.filter(({ id }) => baseline.marks.has(id)).length;
  const kept = baseline.marks.size - scored;
  const origin = kept > 0 ? `${plural(kept, 'row')} kept, and ${scored} from ${model}` : `from ${model}`;
  const judged = judgeFigures(figuresOfBaseline(baseline, rows, task));
  const accuracy = judged.figures
    .filter(isOverall)
    .map(({ measure, before }) => `${precisePercent(before.value)} ${measure}`);
  return [
    `Froze ${plural(rows.length, 'row')} with ${variants}. Baseline: ${origin}. Accuracy: ${accuracy.join(', ')}.`,
    ...describeSensitivity(judged),
  ];
}

function quoted(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : JSON.stringify(word);
}
