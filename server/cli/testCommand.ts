import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { readTextFile } from '../documents/file';
import { badInput } from '../errors';
import { plural } from '../numbers';
import { type ModelOverrides, setUpOf } from '../workspace/caseModels';
import { type CaseResult, runCases } from '../workspace/caseRunner';
import { type Case, clearKnownFailures, readCases } from '../workspace/cases';
import { findConfig, nearestFile, resolveModel } from '../workspace/config';
import { CASES_NAME, CONFIG_NAME } from '../workspace/fileNames';
import { caseJson, caseLines, casesSummary } from './caseReport';
import { type ModelFlags, settingsOf, withModelFlags } from './modelChoice';
import { printingCommand } from './options';
import { openOutput } from './output';
import type { PrintOptions } from './printer';
import { withModels } from './run';
import { ExitStatus, tell } from './terminal';

/** These are about a file's labels and about searches, and a case has neither. */
const UNSUITED_FLAGS = ['--label-map', '--from', '--to', '--dry-run'];

type TestOptions = PrintOptions & ModelFlags & { update?: boolean };

export function addTestCommand(program: Command, signal: AbortSignal): void {
  const command = withModelFlags(
    printingCommand(program, 'test', 'run the saved regression cases')
      .argument('[cases-file]', `default: the nearest ${CASES_NAME}`)
      .option('--update', 'remove the "knownFailure" mark of fixed cases, so that a relapse fails'),
  ).action((file, options) => testCases(file ?? nearestCases(), options, signal));

  for (const option of command.options.filter(({ long = '' }) => UNSUITED_FLAGS.includes(long))) {
    option.hideHelp();
    command.on(`option:${option.name()}`, () => {
      throw badInput(`--${option.name()} does not apply to regression cases. Remove it.`);
    });
  }
}

function nearestCases(): string {
  const file = nearestFile('.', CASES_NAME);
  if (file) return path.relative('.', file);
  throw badInput(
    `There is no ${CASES_NAME} in or above this folder. Save a finding as a regression case in the editor, or name the file.`,
  );
}

async function testCases(file: string, options: TestOptions, signal: AbortSignal): Promise<void> {
  const document = TextDocument.create(file, '', 0, readTextFile(file));
  const cases = readCases(file, document.getText()).slice(0, options.limit);
  if (cases.length === 0) throw badInput(`${file} has no cases. Save a finding as a regression case.`);
  const settings = settingsOf(options);
  const source =
    options.model === undefined
      ? undefined
      : resolveModel(findConfig(path.dirname(file)), options.model, '.', settings);
  const overrides = { source, settings };

  const output = openOutput(options.out, inputsOf(file, cases, overrides));
  const results: CaseResult[] = [];
  const errorsTold = new Set<string>();
  try {
    await withModels(
      signal,
      async (registry) => {
        for await (const { saved, row, result } of runCases(registry, file, cases, {
          ...overrides,
          signal,
        })) {
          const place = `${file}:${document.positionAt(saved.span.start).line + 1}`;
          results.push(result);
          await output.write(
            options.json
              ? [caseJson(row, saved, result)]
              : caseLines(saved, result, { colours: output.colours, place }),
          );
          // A model that does not open is the same error in each of its cases.
          if (result.outcome !== 'error' || errorsTold.has(result.error)) continue;
          errorsTold.add(result.error);
          tell(`${place}: ${result.error}`);
        }
      },
      { approve: () => options.approve === true },
    );
    if (!options.json) await output.write(['', ...casesSummary(results, output.colours)]);
  } finally {
    output.close();
  }

  const fixed = cases.filter((_, row) => results[row]?.outcome === 'fixed');
  if (fixed.length > 0) {
    const advice = options.update
      ? `Cleared ${plural(clearKnownFailures(file, fixed), 'mark')} in ${file}`
      : 'Clear the marks with --update';
    tell(`Fixed: ${plural(fixed.length, 'known failure')}. ${advice}, so that a relapse fails.`);
  }
  process.exitCode = statusOf(results);
}

/** What --out must not overwrite. */
function inputsOf(file: string, cases: Case[], overrides: ModelOverrides): (string | undefined)[] {
  const ofCase = (saved: Case) => {
    try {
      return setUpOf(file, saved, overrides).inputs;
    } catch {
      // The run reports it.
      return saved.file ? path.resolve(path.dirname(file), saved.file) : [];
    }
  };
  return [file, nearestFile(path.dirname(file), CONFIG_NAME), ...new Set(cases.flatMap(ofCase))];
}

function statusOf(results: CaseResult[]): number {
  if (results.some(({ outcome }) => outcome === 'failed')) return ExitStatus.notPassed;
  const faults = results.flatMap((result) => (result.outcome === 'error' ? result.fault : []));
  if (faults.includes('input')) return ExitStatus.badInput;
  return faults.length > 0 ? ExitStatus.failure : ExitStatus.done;
}
