import { casesOf, TRIALS_A_ROW } from '../analyses/rules/rules';
import { badInput, defined } from '../errors';
import { Priority } from '../models/model';
import { isExternal } from '../models/source';
import { plural } from '../numbers';
import { searchedRows } from '../workspace/fileRules';
import type { Waiting } from '../workspace/reportAudit';
import type { RuleBasis } from '../workspace/reportRules';
import { Step } from '../workspace/rowCheck';
import type { Checker } from './checker';
import { FindRulesRequest, RuleCasesRequest } from './explainProtocol';
import { originOf } from './fixes';
import { agreesTo } from './panelPrompt';
import { answering, signalOf } from './requests';
import type { Services } from './services';
import { numberOf } from './snapshot';

/** The version of each file at which the user asked for its rules. */
const askedAt = new WeakMap<Checker, number>();

export function handleRules(services: Services, checkerOf: (uri: string) => Checker): void {
  const { connection } = services;
  connection.onRequest(
    FindRulesRequest,
    answering(async ({ uri }) => {
      const checker = checkerOf(uri);
      const { source } = checker.file.bound();
      const { version } = checker.file.live;
      if (source && (await agreesTo(services, source, checkedRows(checker).length * TRIALS_A_ROW)))
        askedAt.set(checker, version);
      return null;
    }),
  );
  connection.onRequest(
    RuleCasesRequest,
    answering(async ({ uri, pattern }, token) => {
      const checker = checkerOf(uri);
      const basis = basisOf(checker, signalOf(token));
      if (!basis) throw badInput('The file is not being checked. Check it, and try again.');
      const rows = new Map(
        checker.file
          .snapshot()
          .rows()
          .map((row) => [numberOf(row), row]),
      );
      const cases = await casesOf(basis.model, basis.rows, pattern, {
        ...basis.options,
        priority: Priority.cursor,
      });
      const toSave = cases.map(({ subject, original, flip }) => ({
        origin: originOf(uri, defined(rows.get(subject.row))),
        text: flip.text,
        expected: original.prediction,
      }));
      const [first] = toSave;
      if (!first) throw badInput('That rule flips no row now, so nothing was saved.');
      return { origin: first.origin, fix: { kind: 'saveCases' as const, cases: toSave } };
    }),
  );
}

/** Rules come unasked only for a local model, once the whole file is checked. */
export function rulesBasisOf(checker: Checker, signal: AbortSignal): Waiting | RuleBasis {
  const { file, results, isScanning } = checker;
  const { rowCount, version } = file.snapshot();
  const left = () =>
    file
      .snapshot()
      .examples()
      .filter((example) => results.lacks(example, Step.rareFlips)).length;
  if (isScanning && left() > 0) return { note: 'Waiting for the rows to be checked…' };
  const basis = basisOf(checker, signal);
  const checked = rowCount - left();
  if (!basis || !results.basis || checked === 0)
    return { note: 'This needs the file to be checked.', remedy: 'scan' };
  if (askedAt.get(checker) === version) return basis;
  if (isExternal(results.basis.source))
    return {
      note: `This sends the model up to about ${plural(checked * TRIALS_A_ROW, 'text')}.`,
      remedy: 'findRules',
    };
  return checked === rowCount
    ? basis
    : {
        note: `So far, ${checked.toLocaleString('en')} of ${plural(rowCount, 'row')} are checked.`,
        remedy: 'findRules',
      };
}

function basisOf(checker: Checker, signal: AbortSignal): RuleBasis | undefined {
  const { basis } = checker.results;
  return (
    basis && {
      model: basis.examiner.model,
      rows: searchedRows(checkedRows(checker)),
      options: { ...basis.examiner.options, language: basis.language, priority: Priority.background, signal },
    }
  );
}

function checkedRows({ file, results }: Checker) {
  return file
    .snapshot()
    .rows()
    .flatMap((row) => {
      const check = results.of(row.example)?.check;
      if (!check?.isComplete) return [];
      return { check, example: { ...row.example, row: numberOf(row), line: file.lineOf(row) + 1 } };
    });
}
