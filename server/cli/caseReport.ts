// How `flipword test` prints the results of saved cases.
import type { Prediction } from '../models/prediction';
import { plural } from '../numbers';
import type { CaseResult } from '../workspace/caseRunner';
import type { SavedCase } from '../workspace/caseSchema';
import { describeFault, describePrediction } from '../workspace/findings';
import type { JUnitTest } from './formats/junit';
import type { Colours } from './output';
import { excerpt, heading, type Page } from './reports';
import { printable } from './terminal';

const STYLES = {
  failed: { name: 'failed', colour: 'red' },
  error: { name: 'in error', colour: 'red' },
  fixed: { name: 'FIXED', colour: 'cyan' },
  known: { name: 'known to fail', colour: 'yellow' },
  passed: { name: 'passed', colour: 'green' },
} as const satisfies Record<CaseResult['outcome'], { name: string; colour: keyof Colours }>;

export function caseJson(row: number, saved: SavedCase, result: CaseResult): string {
  const { text, before, after, file, expected } = saved;
  const fields = (before ?? after) ? { before, text, after } : undefined;
  const answer = { prediction: null, scores: {}, ...result, model: result.model ?? null };
  return JSON.stringify({ row, text, fields, file, expected, ...answer });
}

export function caseLines(saved: SavedCase, result: CaseResult, page: Page): string[] {
  const { name, colour } = STYLES[result.outcome];
  const title = heading(page, page.colours[colour](name), excerpt(saved.text));
  if (result.outcome === 'passed' || result.outcome === 'error') return [title];
  return [title, printable(`  ${describeAnswer(saved, result)}`)];
}

function describeAnswer({ expected }: SavedCase, result: Prediction & { model: string }): string {
  const outcome =
    describeFault(result, result.model) ?? `${result.model} gives ${describePrediction(result)}.`;
  return `Expected ${expected}; ${outcome}`;
}

export function caseTest(saved: SavedCase, result: CaseResult): JUnitTest {
  const name = excerpt(saved.text);
  if (result.outcome === 'error') return { name, error: result.error };
  const answer = describeAnswer(saved, result);
  if (result.outcome === 'known') return { name, skipped: `Known failure. ${answer}` };
  return result.outcome === 'failed' ? { name, failure: answer } : { name };
}

export function caseRecord({ text, expected }: SavedCase, result: CaseResult): Record<string, unknown> {
  const answer = result.outcome === 'error' ? { error: result.error } : { prediction: result.prediction };
  return { model: result.model, outcome: result.outcome, text, expected, ...answer };
}

export function casesSummary(results: CaseResult[], colours: Colours): string[] {
  const counts = Object.entries(STYLES).flatMap(([outcome, { name, colour }]) => {
    const count = results.filter((result) => result.outcome === outcome).length;
    return count > 0 ? colours[colour](`${count.toLocaleString('en')} ${name}`) : [];
  });
  const models = [...new Set(results.flatMap(({ model }) => model ?? []))];
  return [
    `${plural(results.length, 'case')}: ${counts.join(', ')}.`,
    ...(models.length > 0 ? [printable(`Model${models.length > 1 ? 's' : ''}: ${models.join(', ')}.`)] : []),
  ];
}
