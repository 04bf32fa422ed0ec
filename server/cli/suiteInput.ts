// What `freeze`, `test` and `compare` share: the way from a suite's choices to its file, its model and its labels.
import path from 'node:path';
import { type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { badInput, messageOf } from '../errors';
import { describeCalls } from '../models/external/chat';
import { addressText, locatePrompt } from '../models/prompts/address';
import { filesOf, type ModelSource } from '../models/source';
import { plural, sum } from '../numbers';
import { examinerOptionsOf } from '../workspace/config';
import { CONFIG_NAME } from '../workspace/fileNames';
import {
  DEFAULT_CHOICES,
  rowsHashOf,
  rowsToFreeze,
  termsHashOf,
  withAnswers,
} from '../workspace/gate/freezing';
import { pathInSuite, projectOf, suiteFileFor } from '../workspace/gate/places';
import type { FrozenRow, Suite, SuiteChoices } from '../workspace/gate/suite';
import { type InputOptions, type Origin, originOf, readInput } from './input';
import { chooseModel, type ModelFlags } from './modelChoice';
import { wholeNumberFrom } from './options';
import { Progress } from './progress';
import { tellOfFaults } from './selection';
import { tell } from './terminal';

export type ChoiceFlags = Partial<Omit<SuiteChoices, 'file'>>;

export function variantsOption() {
  const help = `how many variants to make of each row (default: ${DEFAULT_CHOICES.variants})`;
  return new Option('--variants <n>', help).argParser(wholeNumberFrom(1));
}

/** The flags that are given, over the choices of the `earlier` suite. */
export function choicesOf(
  suiteFile: string,
  file: string,
  flags: ChoiceFlags,
  earlier?: SuiteChoices,
): SuiteChoices {
  const { textColumn, labelColumn, pair, labelMap, limit, sample, seed, variants, rewordings } = flags;
  const address = flags.prompt === undefined ? undefined : locatePrompt(flags.prompt, '.');
  const given = {
    ...{ textColumn, labelColumn, pair, labelMap, seed, variants, rewordings },
    cases: flags.cases && pathInSuite(suiteFile, flags.cases),
    prompt: address && ('file' in address ? pathInSuite(suiteFile, addressText(address)) : address.template),
  };
  return {
    ...{ ...DEFAULT_CHOICES, ...earlier, file: pathInSuite(suiteFile, file) },
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    ...((limit ?? sample) !== undefined && { limit, sample }),
  };
}

/** A suite's choices as they would be typed in this folder. */
function argumentsOf(suiteFile: string, choices: SuiteChoices, flags: ModelFlags): [string, InputOptions] {
  const project = projectOf(suiteFile);
  const here = (file: string) => path.relative('.', path.resolve(project, file));
  const { file, cases, prompt, textColumn, labelColumn, pair } = choices;
  return [
    here(file),
    {
      ...{ textColumn, labelColumn, pair, model: flags.model, cases: cases && here(cases) },
      prompt: flags.prompt ?? (prompt && addressText(locatePrompt(prompt, project))),
    },
  ];
}

/** The file's rows, with word of those that a suite leaves out. */
export async function readRows(suiteFile: string, choices: SuiteChoices, flags: ModelFlags) {
  const input = await readInput(...argumentsOf(suiteFile, choices, flags));
  const broken = tellOfFaults(input, input, choices.limit ?? Infinity);
  const examples = input.dataSet.examples.slice(0, choices.limit);
  const answered = withAnswers(examples).length;
  if (answered === 0)
    throw badInput(
      `No row of ${choices.file} has a label, so there is no accuracy to hold a model to. Name its --label-column, or label the rows.`,
    );
  const repeats = answered - rowsToFreeze(examples, { ...choices, sample: undefined }).length;
  if (answered < examples.length)
    tell(`Left out: ${plural(examples.length - answered, 'row')} without a label.`);
  if (repeats > 0) tell(`Left out: ${plural(repeats, 'repeat')} of an earlier row.`);
  return { input, examples, broken, rows: rowsToFreeze(examples, choices) };
}

/** `--model`, else the binding of the suite's file, which need not exist any more. Never a default. */
export function setUpOfSuite(suiteFile: string, choices: SuiteChoices, flags: ModelFlags, hint = '') {
  const [file, options] = argumentsOf(suiteFile, choices, flags);
  const origin = originOf(file, options);
  if (flags.model === undefined && !origin.binding?.model && !origin.prompt)
    throw badInput(`${file} has no model. Pass --model${hint}, or bind the file to one in ${CONFIG_NAME}.`);
  const { source } = chooseModel(origin, flags, false);
  return {
    ...{ file, origin, source },
    labels: { given: flags.labelMap, inherited: choices.labelMap ?? origin.binding?.labels },
    /** What an output must not overwrite. */
    inputs: [file, origin.file, origin.config?.file, ...filesOf(source)],
  };
}

export function termsOf({ config, binding }: Origin) {
  const { protectedWords, without, notSame, vectors } = examinerOptionsOf(config, binding);
  return { protectedWords, without, notSame, vectors };
}

/** How the suite differs from what freezing now would give. It is scored as it is all the same. */
export async function whyOutdated(
  suiteFile: string,
  suite: Suite,
  flags: ModelFlags,
): Promise<string | undefined> {
  const { choices, rowsHash, termsHash } = suite;
  const [file, options] = argumentsOf(suiteFile, choices, flags);
  const isUsual = path.resolve(suiteFileFor('.', file)) === path.resolve(suiteFile);
  const name = isUsual ? '' : ` --name ${path.parse(suiteFile).name}`;
  const advice = `The frozen rows are scored as they are; "flipword freeze ${file}${name}" brings them up to date.`;
  try {
    const input = await readInput(file, options);
    if (rowsHashOf(input.dataSet.examples, choices) !== rowsHash)
      return `${input.file ?? file} has changed since it was frozen. ${advice}`;
    return termsHashOf(choices, termsOf(input)) === termsHash
      ? undefined
      : `The edits that ${CONFIG_NAME} rules out have changed since ${file} was frozen. ${advice}`;
  } catch (error) {
    return `The frozen rows are scored, but whether they are up to date cannot be told. ${messageOf(error)}`;
  }
}

export function announceCalls(source: ModelSource, rows: readonly FrozenRow[]): void {
  if (source.kind !== 'chat' || rows.length === 0) return;
  const calls = sum(rows.map(({ variants }) => 1 + variants.length));
  tell(describeCalls(source, calls, { confirmsFlips: false }));
}

/** Runs `work` under a bar, which its argument moves on by a row. */
export async function withProgress<T>(
  what: string,
  rows: number,
  work: (onRow: () => void) => Promise<T>,
): Promise<T> {
  const progress = new Progress(what, rows);
  try {
    return await work(() => {
      progress.advance();
    });
  } finally {
    progress.stop();
  }
}

/** Hides model flags that mean nothing to a command, and refuses them. */
export function refuseFlags(command: CommandUnknownOpts, flags: string[], subject: string): void {
  for (const option of command.options.filter(({ long = '' }) => flags.includes(long))) {
    option.hideHelp();
    command.on(`option:${option.name()}`, () => {
      throw badInput(`--${option.name()} does not apply to ${subject}. Remove it.`);
    });
  }
}
