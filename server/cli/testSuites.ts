// A frozen suite, as a part of `flipword test`.
import picocolors from 'picocolors';
import { FlipwordError, isCancellation, messageOf } from '../errors';
import type { ModelRegistry } from '../models/registry';
import { readBaseline } from '../workspace/gate/baseline';
import { describeOutcome, isFailing, type SuiteResult, testSuite } from '../workspace/gate/gate';
import { baselineFileOf } from '../workspace/gate/places';
import { readSuite } from '../workspace/gate/suite';
import type { JUnitTest } from './formats/junit';
import { describeSuiteCoverage, failureLines, figureRecords, gateLines } from './gateReport';
import type { Colours, Output } from './output';
import { adviceOn } from './labelAdvice';
import { announceCalls, setUpOfSuite, whyOutdated, withProgress } from './suiteInput';
import { printable, tell } from './terminal';
import type { PartResult, TestOptions, TestPart } from './testPart';

/** Whatever goes wrong with one suite is its own error, and the others still run. */
export function suitePart(file: string, options: TestOptions, signal: AbortSignal): TestPart {
  const inputs = [file, baselineFileOf(file)];
  const inError = async (error: unknown, output: Output): Promise<PartResult> => {
    if (isCancellation(error)) throw error;
    const fault = error instanceof FlipwordError ? error.fault : 'environment';
    const record = { suite: file, outcome: 'error', error: messageOf(error) };
    tell(`error: ${record.error}`);
    if (options.json) await output.write([JSON.stringify({ ...record, fault })]);
    return { troubles: [fault], tests: [{ name: 'run', file, error: record.error }], records: [record] };
  };
  try {
    const prepared = prepare(file, options, signal);
    return {
      name: file,
      inputs: [...inputs, ...prepared.inputs],
      run: (registry, output) =>
        prepared.run(registry, output).catch((error: unknown) => inError(error, output)),
    };
  } catch (error) {
    return { name: file, inputs, run: (_, output) => inError(error, output) };
  }
}

function prepare(file: string, options: TestOptions, signal: AbortSignal) {
  const suite = readSuite(file);
  const known = readBaseline(baselineFileOf(file))?.model;
  const hint = known && ` (the baseline is of ${known})`;
  const { source, labels, inputs } = setUpOfSuite(file, suite.choices, options, hint);
  const rows = suite.rows.slice(0, options.limit);

  async function run(registry: ModelRegistry, output: Output): Promise<PartResult> {
    const outdated = await whyOutdated(file, suite, options);
    if (outdated) tell(outdated);
    announceCalls(source, rows);
    const result = await withProgress('Scoring', rows.length, (onRow) =>
      testSuite(registry, source, file, { ...options, labels, signal, onRow }),
    );
    for (const notice of [adviceOn(result.labels), result.error]) if (notice) tell(notice);
    await output.write(
      options.json
        ? [JSON.stringify({ suite: file, ...result, labels: undefined, outdated })]
        : suiteLines(file, result, output.colours),
    );
    return {
      troubles: result.outcome === 'failed' ? ['failed'] : [],
      tests: testsOf(result).map((test) => ({ ...test, file })),
      records: figureRecords(result.figures).map((record) => ({
        suite: file,
        model: result.model,
        ...record,
      })),
    };
  }
  return { inputs, run };
}

function suiteLines(file: string, result: SuiteResult, colours: Colours): string[] {
  const { model, baselineModel, outcome, accepted } = result;
  const against =
    baselineModel === undefined ? 'with no baseline so far' : `against the baseline of ${baselineModel}`;
  const ending = accepted
    ? [
        ...accepted.map((drop) => colours.yellow(printable(`Accepted: ${drop}`))),
        printable(`These results are now the baseline. Commit ${baselineFileOf(file)}.`),
      ]
    : outcome === 'passed'
      ? [colours.green('Passed.')]
      : result.figures.some((figure) => figure.outcome === 'fell')
        ? ['If that is a price worth paying, accept it with --update.']
        : [];
  return [printable(`${file}: ${model}, ${against}`), ...gateLines(result, colours), ...ending];
}

/** One for each figure that can fail, and one for the run as a whole. */
function testsOf({ figures, problems, coverage, newFailures }: SuiteResult): JUnitTest[] {
  const examples = failureLines(newFailures, picocolors.createColors(false));
  const judged = figures.filter(({ outcome }) => outcome !== undefined);
  const others = problems.filter((problem) => !judged.some((figure) => describeOutcome(figure) === problem));
  return [
    ...judged.map((figure) => {
      const summary = describeOutcome(figure);
      const hasFailed = isFailing(figure) && problems.includes(summary);
      return {
        name: `${figure.measure} accuracy, ${figure.label === undefined ? 'overall' : `label ${figure.label}`}`,
        failure: hasFailed ? summary : undefined,
        output: [summary, ...(hasFailed ? examples : [])].join('\n'),
      };
    }),
    { name: 'coverage', failure: others.join(' ') || undefined, output: describeSuiteCoverage(coverage) },
  ];
}
