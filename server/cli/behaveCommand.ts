import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from '@commander-js/extra-typings';
import { BUILT_IN_LISTS } from '../analyses/behaviour/lists';
import { starterText } from '../analyses/behaviour/starter';
import { badInput, messageOf } from '../errors';
import { describeCalls } from '../models/external/chat';
import { spellsSame } from '../models/labelNames';
import { plural } from '../numbers';
import { capitalised } from '../text/casing';
import {
  readBehaviour,
  starterSuite,
  type BehaviourSuite,
  type SuiteTest,
  testOf,
} from '../workspace/behaviourFile';
import { folderOf } from '../workspace/behaviourModel';
import {
  type BehaviourPlan,
  planBehaviour,
  runBehaviour,
  type TestedBehaviour,
} from '../workspace/behaviourRunner';
import { SHOWN_EXAMPLES, titleOf } from '../workspace/behaviourWords';
import { findConfig, nearestFile, resolveModel } from '../workspace/config';
import { BEHAVIOUR_NAME, isBehaviourFile } from '../workspace/fileNames';
import { closingLines, testLines, testRecord, testsCsv, testsJUnit, valueRecords } from './behaveReports';
import { csvOf } from './formats/csv';
import { type ModelFlags, settingsOf, withModelFlags } from './modelChoice';
import { statusOf } from './modelList';
import { commaList, csvOption, printingCommand, seedOption, wholeNumberFrom } from './options';
import { openOutput } from './output';
import { Progress } from './progress';
import { tellOfDemonstration, withModels } from './run';
import { ExitStatus, printable, tell } from './terminal';

/** How many values are shown at each end of the ranking, when that is all that was asked for. */
const SHOWN_VALUES = 10;

interface BehaveOptions extends ModelFlags {
  starter?: boolean;
  only?: string[];
  sweep?: string;
  text?: string[];
  values?: string[];
  score?: string;
  examples?: number;
  seed: number;
  limit?: number;
  json?: boolean;
  out?: string;
  csv?: string;
  junit?: string;
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function addBehaveCommand(program: Command, signal: AbortSignal): void {
  withModelFlags(
    printingCommand(program, 'behave', 'run behaviour tests from templates, or sweep a list of terms')
      .argument('[file]', `default: the nearest ${BEHAVIOUR_NAME}, else the starter suite`)
      .addOption(
        new Option('--init', 'write the starter suite to the file, for editing').conflicts([
          'sweep',
          'starter',
        ]),
      )
      .option('--starter', 'run the starter suite, even where there is a file')
      .addOption(
        new Option('--only <name>', 'only this test or capability; repeat it for more')
          .argParser(repeated)
          .conflicts('sweep'),
      )
      .option(
        '--examples <n>',
        `how many to show for each test (default: ${SHOWN_EXAMPLES})`,
        wholeNumberFrom(0),
      )
      .addOption(seedOption())
      .addOption(csvOption())
      .option('--junit <file>', 'write the results as JUnit XML')
      .optionsGroup('A sweep:')
      .option(
        '--sweep <list>',
        `rank its values by how far they move the score: ${[...BUILT_IN_LISTS.keys()].join(', ')}, or your own`,
      )
      .option(
        '--text <template>',
        'a text with the slot, such as "Made in {country}."; repeat it for more',
        repeated,
      )
      .option('--values <values>', "the list's values, with commas between", commaList)
      .option('--score <label>', 'the label whose score is measured'),
  ).action(async (file, options) => {
    if (options.init) writeStarter(file ?? BEHAVIOUR_NAME, options.model);
    else await behave(file, options, signal);
  });
}

function writeStarter(file: string, model: string | undefined): void {
  if (!isBehaviourFile(file))
    throw badInput(`The editor knows these files by their names. End ${file} with .behave.yml.`);
  if (existsSync(file))
    throw badInput(`${file} is there already. Name another file, such as more.behave.yml.`);
  // A file's paths start from its own folder.
  const isMoved = model !== undefined && existsSync(model) && !path.isAbsolute(model);
  const written = isMoved ? `./${path.relative(path.dirname(file), model).replaceAll(path.sep, '/')}` : model;
  try {
    writeFileSync(file, starterText(written), { flag: 'wx' });
  } catch (error) {
    throw badInput(`${file} cannot be written (${messageOf(error)}). Name another file.`, error);
  }
  tell(`Wrote ${file}. Edit it, and run: flipword behave${file === BEHAVIOUR_NAME ? '' : ` ${file}`}`);
}

async function behave(given: string | undefined, options: BehaveOptions, signal: AbortSignal): Promise<void> {
  const { sweep, seed, limit, labelMap: labels } = options;
  if (options.from ?? options.to)
    throw badInput('--from and --to do not apply to behaviour tests. Remove them.');
  if (sweep === undefined && (options.text ?? options.values ?? options.score) !== undefined)
    throw badInput('--text, --values and --score are for a sweep. Add --sweep, such as --sweep country.');
  if (options.starter && given !== undefined) throw badInput('Give a FILE or --starter, and not both.');
  const nearest = options.starter ? undefined : nearestFile('.', BEHAVIOUR_NAME);
  const file = given ?? (nearest && path.relative('.', nearest));
  const whole = file === undefined ? starterSuite() : readBehaviour(file);
  const { suite, tests } =
    sweep === undefined
      ? { suite: whole, tests: chosenIn(whole, options.only) }
      : withSweep(whole, sweep, options);

  const settings = settingsOf(options);
  const source =
    options.model === undefined
      ? undefined
      : resolveModel(findConfig(folderOf(suite)), options.model, '.', settings);
  const plan = await planBehaviour(suite, { tests, source, settings, labels, seed, limit, signal });
  if (options.dryRun) {
    const cost = `Nothing was sent. ${plural(tests.length, 'test')} would cost ${plan.source.name} about ${plural(plan.queries, 'query', 'queries')}.`;
    process.stdout.write(
      `${options.json ? JSON.stringify({ tests: tests.length, queries: plan.queries }) : printable(cost)}\n`,
    );
    return;
  }
  if (file === undefined && sweep === undefined)
    tell(
      'Running the starter suite. Its tests that name a label are about sentiment. To edit it: flipword behave --init',
    );
  if (plan.isDemonstration) tellOfDemonstration(plan.source);
  if (plan.source.kind === 'chat') tell(describeCalls(plan.source, plan.queries, { confirmsFlips: false }));
  process.exitCode = verdictOn(await printRun(plan, options, signal));
}

function chosenIn(
  { tests, file = 'The starter suite' }: BehaviourSuite,
  only: string[] | undefined,
): SuiteTest[] {
  if (tests.length === 0) throw badInput(`${file} has no tests. Add some under "tests".`);
  const isNamed = ({ name, capability }: SuiteTest, wanted: string) =>
    spellsSame(name, wanted) || spellsSame(capability, wanted);
  const unknown = only?.find((wanted) => !tests.some((test) => isNamed(test, wanted)));
  if (unknown !== undefined) {
    const capabilities = [...new Set(tests.map(({ capability }) => capability))];
    throw badInput(
      `${file} has no test or capability "${unknown}". Its capabilities are: ${capabilities.join(', ')}.`,
    );
  }
  return tests.filter((test) => only?.some((wanted) => isNamed(test, wanted)) ?? true);
}

/** The file still gives its lists, its model and its labels. */
function withSweep(whole: BehaviourSuite, sweep: string, { text, values, score }: BehaveOptions) {
  const lists = new Map(whole.file === undefined ? [] : whole.lists);
  if (values) lists.set(sweep, values.filter(Boolean));
  const complain = (problem: string) =>
    badInput(capitalised(problem.replace('Add it to "lists"', 'Give a list its --values')));
  const test = testOf({ sweep, template: text, score, capability: 'Sweep' }, lists, complain);
  return { suite: { ...whole, lists, skipUnsuited: false, tests: [...whole.tests, test] }, tests: [test] };
}

async function printRun(
  plan: BehaviourPlan,
  options: BehaveOptions,
  signal: AbortSignal,
): Promise<TestedBehaviour[]> {
  const isSweep = options.sweep !== undefined;
  const { json, examples = isSweep ? SHOWN_VALUES : SHOWN_EXAMPLES } = options;
  const [{ file }, model] = [plan.suite, plan.source.name];
  const paths = [options.out, options.csv, options.junit].flatMap((each) => (each ? path.resolve(each) : []));
  if (new Set(paths).size < paths.length)
    throw badInput('Give each of --out, --csv and --junit its own file.');
  const [csv, junit] = (['csv', 'junit'] as const).map((name) =>
    options[name] === undefined ? undefined : openOutput(options[name], plan.inputs, { flag: `--${name}` }),
  );
  const output = openOutput(options.out, plan.inputs);

  const all: TestedBehaviour[] = [];
  const print = async (tested: TestedBehaviour) => {
    const records = isSweep ? valueRecords(tested) : [testRecord(tested)];
    await output.write(
      json
        ? records.map((record) => JSON.stringify({ ...record, model }))
        : testLines(tested, examples, output.colours, file),
    );
    if (tested.result.outcome === 'error' && (json ?? options.out))
      tell(`${titleOf(tested)}: ${tested.result.error}`);
  };
  try {
    await withModels(
      signal,
      async (registry) => {
        const progress = new Progress('Testing', plan.queries);
        for await (const tested of runBehaviour(registry, plan, {
          signal,
          onAnswer: progress.advance.bind(progress),
        })) {
          all.push(tested);
          await print(tested);
        }
      },
      { approve: () => options.approve === true },
    );
    if (!json)
      await output.write(
        isSweep ? ['', printable(`Model: ${model}.`)] : closingLines(all, model, output.colours),
      );
    await csv?.write(isSweep ? csvOf(all.flatMap(valueRecords)) : testsCsv(all));
    await junit?.write(testsJUnit(all, examples, file));
  } finally {
    for (const each of [output, csv, junit]) each?.close();
  }
  return all;
}

function verdictOn(all: TestedBehaviour[]): number {
  const results = all.map(({ result }) => result);
  if (results.some(({ outcome }) => outcome === 'failed')) return ExitStatus.notPassed;
  if (results.every(({ outcome }) => outcome === 'skipped'))
    throw badInput('Every test was skipped, so nothing was checked. Choose other tests, or another model.');
  return statusOf(
    results.flatMap((result) =>
      result.outcome === 'error' ? { fault: result.fault, message: result.error } : [],
    ),
  );
}
