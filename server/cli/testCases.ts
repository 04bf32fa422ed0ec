// The saved regression cases, as a part of `flipword test`.
import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { readTextFile } from '../documents/file';
import { plural } from '../numbers';
import { type ModelOverrides, setUpOf } from '../workspace/caseModels';
import { type CaseResult, runCases } from '../workspace/caseRunner';
import { type Case, clearKnownFailures, readCases } from '../workspace/cases';
import { findConfig, nearestFile, resolveModel } from '../workspace/config';
import { CONFIG_NAME } from '../workspace/fileNames';
import { caseJson, caseLines, caseRecord, casesSummary, caseTest } from './caseReport';
import { settingsOf } from './modelChoice';
import { tell } from './terminal';
import type { PartResult, TestOptions, TestPart } from './testPart';

/** None if the file has no cases. */
export function casesPart(file: string, options: TestOptions, signal: AbortSignal): TestPart | undefined {
  const document = TextDocument.create(file, '', 0, readTextFile(file));
  const cases = readCases(file, document.getText()).slice(0, options.limit);
  if (cases.length === 0) return undefined;
  const settings = settingsOf(options);
  const source =
    options.model === undefined
      ? undefined
      : resolveModel(findConfig(path.dirname(file)), options.model, '.', settings);
  const overrides = { source, settings };

  const run: TestPart['run'] = async (registry, output) => {
    const results: CaseResult[] = [];
    const part: PartResult = { troubles: [], tests: [], records: [] };
    const errorsTold = new Set<string>();
    for await (const { saved, row, result } of runCases(registry, file, cases, { ...overrides, signal })) {
      const line = document.positionAt(saved.span.start).line + 1;
      const place = `${file}:${line}`;
      results.push(result);
      part.tests.push({ ...caseTest(saved, result), file, line });
      part.records.push({ suite: file, ...caseRecord(saved, result) });
      await output.write(
        options.json
          ? [caseJson(row, saved, result)]
          : caseLines(saved, result, { colours: output.colours, place }),
      );
      if (result.outcome === 'failed') part.troubles.push('failed');
      // A model that does not open is the same error in each of its cases.
      if (result.outcome !== 'error' || errorsTold.has(result.error)) continue;
      errorsTold.add(result.error);
      part.troubles.push(result.fault);
      tell(`${place}: ${result.error}`);
    }
    if (!options.json) await output.write(['', ...casesSummary(results, output.colours)]);

    const fixed = cases.filter((_, row) => results[row]?.outcome === 'fixed');
    if (fixed.length > 0) {
      const advice = options.update
        ? `Cleared ${plural(clearKnownFailures(file, fixed), 'mark')} in ${file}`
        : 'Clear the marks with --update';
      tell(`Fixed: ${plural(fixed.length, 'known failure')}. ${advice}, so that a relapse fails.`);
    }
    return part;
  };
  return { name: file, inputs: inputsOf(file, cases, overrides), run };
}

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
