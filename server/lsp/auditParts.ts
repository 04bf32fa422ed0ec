import { defined } from '../errors';
import { Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { Audited, Waiting } from '../workspace/reportAudit';
import type { AuditChoices } from '../workspace/reportContents';
import { Step } from '../workspace/rowCheck';
import type { Checker } from './checker';
import { rulesBasisOf } from './reportRules';
import { numberOf, type Snapshot } from './snapshot';

/** A few rows without an answer, such as those just typed, hold nothing up. */
const UNANSWERED_SHARE = 0.05;

/** An open file as it is now, for the audit's parts. */
export function auditedOf(
  checker: Checker,
  registry: ModelRegistry,
  choices: AuditChoices,
  signal: AbortSignal,
): Audited {
  const { file, corpora, results } = checker;
  const snapshot = file.snapshot();
  const corpus = corpora.own();
  return {
    corpus,
    choices,
    scheduling: { priority: Priority.background, signal },
    results: () =>
      snapshot.examples().map((example) => {
        const result = results.of(example);
        return result && { check: result.check, findings: result.shown, flags: result.flags };
      }),
    rowAt(place) {
      const row = defined(snapshot.rows()[place]);
      return { row: numberOf(row), line: file.lineOf(row) + 1, text: row.example.text };
    },
    other: () => (choices.comparedWith ? corpora.other(choices.comparedWith) : corpora.reference()),
    rules: () => rulesBasisOf(checker, signal),
    until(need) {
      if (!registry.isSentenceModelOnDisk())
        return { note: 'This needs the sentence model, which is not downloaded.', remedy: 'download' };
      // A file that the flags have not indexed is large or unbound, so that waits for the user to ask.
      const needsAnswers = need === 'answered' || (need === 'indexed' && !corpus.isIndexed);
      return needsAnswers ? untilAnswered(checker, snapshot) : undefined;
    },
  };
}

function untilAnswered({ results, isScanning }: Checker, snapshot: Snapshot): Waiting | undefined {
  const unanswered = snapshot.examples().filter((example) => results.lacks(example, Step.answer));
  if (unanswered.length <= snapshot.rowCount * UNANSWERED_SHARE) return undefined;
  return isScanning
    ? { note: 'Waiting for the rows to be predicted…' }
    : { note: 'This needs the whole file to be checked.', remedy: 'scan' };
}
