import type { Command } from '@commander-js/extra-typings';
import { badInput, defined } from '../errors';
import { plural } from '../numbers';
import { compareWith, type Comparison } from '../workspace/gate/comparing';
import { freezeSuite } from '../workspace/gate/freezing';
import { baselineFileOf, isSuiteFile, suiteFileFor } from '../workspace/gate/places';
import { compareRuns } from '../workspace/gate/runs';
import { baselineOf, coverageOf, errorIn, examinerFor, MISSED, scoreRows } from '../workspace/gate/scoring';
import { readSuite } from '../workspace/gate/suite';
import { csvOf } from './formats/csv';
import { changedLines, describeSuiteCoverage, figureLines, figureRecords } from './gateReport';
import { type ModelFlags, withModelFlags } from './modelChoice';
import { csvOption, printingCommand, sampleOption, seedOption, withColumns } from './options';
import type { PrintOptions } from './printer';
import { openResultFiles } from './resultFiles';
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
import { printable, tell } from './terminal';

type CompareOptions = PrintOptions & ChoiceFlags & ModelFlags;

/** What is compared, beside the figures. */
interface Sides extends Comparison {
  names: string[];
  /** For reading, and for --json. */
  notes: string[];
  facts: object;
}

const FOR_DATA_FILES = [
  'sample',
  'seed',
  'variants',
  'rewordings',
  'cases',
  'textColumn',
  'labelColumn',
  'pair',
] as const;

export function addCompareCommand(program: Command, signal: AbortSignal): void {
  const models: string[] = [];
  const command = withModelFlags(
    withColumns(
      printingCommand(program, 'compare', 'set two models, or two runs, side by side')
        .argument('<file>', 'a data file, a prompt file or a frozen suite; or the results of a run')
        .argument('[other-run]', 'the results of a second run')
        .addOption(csvOption())
        .option('--cases <file>', 'if FILE is a prompt, the data file with its cases')
        .addOption(sampleOption())
        .addOption(seedOption().default(undefined))
        .addOption(variantsOption())
        .option('--no-rewordings', 'make no rewordings, which take longest'),
    ),
  )
    .addHelpText(
      'after',
      `
Examples:
  flipword compare test.csv --model ./old --model ./new
  flipword compare test.csv --model ./new     the file's binding is the first model
  flipword compare old.jsonl new.jsonl        what attack, predict, typos or check wrote with --json --out`,
    )
    .action((file, other, { rewordings, ...options }) =>
      compare([file, other], models, { ...options, rewordings: rewordings && undefined }, signal),
    );
  command.on('option:model', (model: string) => models.push(model));
  refuseFlags(command, ['--from', '--to', '--dry-run'], 'a comparison');
}

async function compare(
  [file, other]: [string, string | undefined],
  models: string[],
  options: CompareOptions,
  signal: AbortSignal,
): Promise<void> {
  if (other === undefined ? models.length < 1 || models.length > 2 : models.length > 0)
    throw badInput('Give one FILE and --model twice, or the results of two runs and no --model.');
  const stray =
    FOR_DATA_FILES.find((name) => options[name] !== undefined) ?? (other && options.limit && 'limit');
  if (stray && (other !== undefined || isSuiteFile(file)))
    throw badInput(`The option "${stray}" is for a data file, and the rows of ${file} are fixed. Remove it.`);

  const { inputs, run } =
    other === undefined ? await ofModels(file, models, options, signal) : ofRuns(file, other);
  const { output, documents, close } = openResultFiles(options, inputs);
  try {
    const { names, notes, facts, figures, changed } = await run();
    await documents.csv?.write(csvOf(figureRecords(figures)));
    await output.write(
      options.json
        ? [JSON.stringify({ before: names[0], after: names[1], ...facts, figures, changed })]
        : [
            ...names.map((name, side) => printable(`${side === 0 ? 'A' : 'B'}: ${name}`)),
            ...figureLines(figures, ['A', 'B'], output.colours),
            ...notes.map(printable),
            ...changedLines(changed, output.colours),
          ],
    );
  } finally {
    close();
  }
}

function ofRuns(...files: [string, string]) {
  const { command, models, rows, ...comparison } = compareRuns(...files);
  const sides: Sides = {
    ...comparison,
    names: files.map((file, side) => (models[side] ? `${file} (${models[side]})` : file)),
    notes: [
      `Runs of "${command}": ${plural(rows.both, 'row')} in both, ${rows.onlyBefore} only in A, ${rows.onlyAfter} only in B.`,
    ],
    facts: { command, rows },
  };
  return { inputs: files, run: () => Promise.resolve(sides) };
}

async function ofModels(file: string, models: string[], options: CompareOptions, signal: AbortSignal) {
  const frozen = isSuiteFile(file) ? readSuite(file) : undefined;
  const suiteFile = frozen ? file : suiteFileFor('.', file);
  const choices = frozen?.choices ?? choicesOf(suiteFile, file, options);
  const setUps = [models.at(-2), models.at(-1)].map((model) =>
    setUpOfSuite(suiteFile, choices, { ...options, model }, ' twice'),
  );
  const read = frozen ? undefined : await readRows(suiteFile, choices, options);

  const run = async (): Promise<Sides> => {
    let sides: Sides | undefined;
    const work: Parameters<typeof withModels>[1] = async (registry, language) => {
      const examiners = [];
      for (const { source, labels } of setUps) {
        const examiner = await examinerFor(registry, source, frozen?.rows ?? defined(read).rows, labels);
        const advice = adviceOn(examiner.labels);
        if (advice && examiner.labels.isMismatch) throw badInput(advice);
        if (advice) tell(advice);
        examiners.push({ examiner, source });
      }
      const { model } = defined(examiners[0]).examiner;
      const { rows } = read
        ? await withProgress('Making variants', read.rows.length, (onRow) =>
            freezeSuite(read.examples, model, choices, { ...termsOf(read.input), language, signal, onRow }),
          )
        : { rows: defined(frozen).rows.slice(0, options.limit) };

      const runs = [];
      for (const { examiner, source } of examiners) {
        announceCalls(source, rows);
        const scored = await withProgress('Scoring', rows.length, (onRow) =>
          scoreRows(examiner, rows, { signal, onRow }),
        );
        const error = errorIn(scored.flatMap(({ answers }) => answers));
        if (error) tell(error);
        runs.push(scored);
      }
      const [before = [], after = []] = runs;
      const coverage = runs.map((scored) => coverageOf(scored));
      const known = after.filter(({ missed }) => missed !== MISSED.unknownLabel);
      sides = {
        ...compareWith(baselineOf('', before), known, model.task),
        names: setUps.map(({ source }) => source.name),
        notes: coverage.map((each, side) => `${side === 0 ? 'A' : 'B'}. ${describeSuiteCoverage(each)}`),
        facts: { coverage },
      };
    };
    await withModels(signal, work, { approve: () => options.approve === true });
    return defined(sides);
  };
  return { inputs: [suiteFile, baselineFileOf(suiteFile), ...setUps.flatMap(({ inputs }) => inputs)], run };
}
