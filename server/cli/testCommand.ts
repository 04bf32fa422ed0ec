import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { isDataFile } from '../documents/dataSet';
import { badInput } from '../errors';
import { nearestFile } from '../workspace/config';
import { CASES_NAME, SUITES_NAME } from '../workspace/fileNames';
import { isSuiteFile, suiteFileFor, suitesNear } from '../workspace/gate/places';
import { DEFAULT_LABEL_DROP, FALSE_ALARM_RATE } from '../workspace/gate/verdict';
import { csvOf } from './formats/csv';
import { junitOf } from './formats/junit';
import { refuseBehaviourFile } from './input';
import { withModelFlags } from './modelChoice';
import { csvOption, maxSkippedOption, printingCommand, shareFrom } from './options';
import { openResultFiles } from './resultFiles';
import { withModels } from './run';
import { refuseFlags } from './suiteInput';
import { ExitStatus } from './terminal';
import { casesPart } from './testCases';
import type { PartResult, TestOptions, TestPart } from './testPart';
import { suitePart } from './testSuites';

/** With saved cases alone, these would be ignored, and a limit that is ignored passes. */
const FOR_SUITES = {
  labelMap: '--label-map',
  maxDrop: '--max-drop',
  maxLabelDrop: '--max-label-drop',
  minClean: '--min-clean',
  minPerturbed: '--min-perturbed',
};

export function addTestCommand(program: Command, signal: AbortSignal): void {
  const share = shareFrom(0);
  const command = withModelFlags(
    printingCommand(
      program,
      'test',
      'run the frozen suites and the saved cases, and fail if the model got worse',
    )
      .argument(
        '[file]',
        `a suite, a file that was frozen, or a file of cases (default: all of ${SUITES_NAME}, and ${CASES_NAME})`,
      )
      .option('--update', 'accept these results as the baseline, and clear the marks of fixed cases')
      .option('--junit <file>', 'write a test for each case and each figure')
      .addOption(csvOption())
      .optionsGroup('Frozen suites:')
      .option(
        '--max-drop <share>',
        'the overall drop in accuracy to tolerate, such as 0.02 (default: 0)',
        share,
      )
      .option(
        '--max-label-drop <share>',
        `a label fails only if it fell by more than this (default: ${DEFAULT_LABEL_DROP}, or --max-drop if that is more)`,
        share,
      )
      .option('--min-clean <share>', 'fail under this accuracy on the rows', share)
      .option('--min-perturbed <share>', 'fail under this accuracy on their variants', share)
      .addOption(maxSkippedOption()),
  ).action((file, options) => test(partsOf(file, options, signal), options, signal));
  // These are about searches, and a test has none.
  refuseFlags(command, ['--from', '--to', '--dry-run'], 'tests');
}

function filesOf(given: string | undefined): { cases?: string; suites: string[] } {
  if (given === undefined) {
    const cases = nearestFile('.', CASES_NAME);
    return { cases: cases && path.relative('.', cases), suites: suitesNear('.') };
  }
  refuseBehaviourFile(given);
  const suite = isSuiteFile(given) ? given : suiteFileFor('.', given);
  if (suite === given || existsSync(suite)) return { suites: [suite] };
  if (/\.jsonc?$/i.test(given) || !isDataFile(given)) return { cases: given, suites: [] };
  throw badInput(`${given} has no frozen suite. Make one with "flipword freeze ${given}".`);
}

function partsOf(given: string | undefined, options: TestOptions, signal: AbortSignal): TestPart[] {
  const { cases, suites } = filesOf(given);
  const falseAlarmRate = FALSE_ALARM_RATE / suites.length;
  const parts = [
    (cases === undefined ? undefined : casesPart(cases, options, signal)) ?? [],
    suites.map((file) => suitePart(file, { ...options, falseAlarmRate }, signal)),
  ].flat();
  if (parts.length === 0) {
    const lack = cases
      ? `${cases} has no cases`
      : `There is no ${CASES_NAME} or frozen suite in or above this folder`;
    throw badInput(
      `${lack}. Run "flipword freeze FILE", or save a finding as a regression case in the editor.`,
    );
  }
  const [, stray] = Object.entries(FOR_SUITES).find(([name]) => name in options) ?? [];
  if (stray && suites.length === 0)
    throw badInput(`${stray} does not apply to regression cases, and there is no frozen suite. Remove it.`);
  return parts;
}

async function test(parts: TestPart[], options: TestOptions, signal: AbortSignal): Promise<void> {
  const { output, documents, close } = openResultFiles(
    options,
    parts.flatMap(({ inputs }) => inputs),
  );
  const results: (PartResult & { name: string })[] = [];
  try {
    await withModels(
      signal,
      async (registry) => {
        for (const part of parts) {
          if (results.length > 0 && !options.json) await output.write(['']);
          results.push({ name: part.name, ...(await part.run(registry, output)) });
        }
      },
      { approve: () => options.approve === true },
    );
    await documents.junit?.write(junitOf(results));
    await documents.csv?.write(csvOf(results.flatMap(({ records }) => records)));
  } finally {
    close();
  }
  process.exitCode = statusOf(results.flatMap(({ troubles }) => troubles));
}

function statusOf(troubles: PartResult['troubles']): number {
  if (troubles.includes('failed')) return ExitStatus.notPassed;
  if (troubles.includes('input')) return ExitStatus.badInput;
  return troubles.length > 0 ? ExitStatus.failure : ExitStatus.done;
}
