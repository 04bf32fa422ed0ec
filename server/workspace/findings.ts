import type { Range, TextDocument } from 'vscode-languageserver-textdocument';
import type { AttackResult, AttackSettings, LeftOut } from '../attack/attack';
import { type BrokenRow, type Example, locate } from '../documents/dataSet';
import type { Prediction } from '../models/prediction';
import { scoreOf } from '../numbers';
import { describeEdits } from '../text/edits';
import type { Span } from '../text/spans';

const SEVERITIES = {
  'broken-row': 'error',
  'wrong-prediction': 'warning',
  'typo-flip': 'information',
  'past-input-limit': 'information',
} as const;

export interface Finding {
  code: keyof typeof SEVERITIES;
  severity: (typeof SEVERITIES)[keyof typeof SEVERITIES];
  /** Lines and UTF-16 characters from 0, as the Language Server Protocol counts them. */
  range: Range;
  message: string;
}

/** The attack behind `check` and the editor's diagnostics. */
export const CHECK_SETTINGS: AttackSettings = { recipe: 'typos', maxEdits: 1 };

/** What to underline in an example, given the result of attacking it with CHECK_SETTINGS. */
export function findingsOf(
  document: TextDocument,
  example: Example,
  result: AttackResult,
  model: string,
): Finding[] {
  const findings: Finding[] = [];
  const add = (code: Finding['code'], span: Span, message: string) =>
    findings.push(findingAt(document, code, locate(document.getText(), example, span), message));

  if (result.outcome === 'wrong') {
    const message = `Labelled ${example.label ?? ''}, but predicted ${describePrediction(result)} by ${model}.`;
    add('wrong-prediction', { start: 0, end: example.text.length }, message);
  }
  const [flip] = result.variants;
  if (flip?.edits[0]) {
    const change = `${describePrediction(result)} to ${describePrediction(flip)}`;
    add(
      'typo-flip',
      flip.edits[0],
      `The typo ${describeEdits(example.text, flip.edits)} flips ${change} on ${model}.`,
    );
  }
  if (result.unread) add('past-input-limit', result.unread, describeUnread(result.unread, model));
  return findings;
}

export function brokenRowFinding(document: TextDocument, { span, message }: BrokenRow): Finding {
  return findingAt(document, 'broken-row', span, message);
}

export function describePrediction({ prediction, scores }: Prediction): string {
  const score = scoreOf(prediction, scores);
  return score ? `${prediction} (${score})` : prediction;
}

export function describeUnread({ start, end }: Span, model: string): string {
  const part = `The ${start === 0 ? 'first' : 'last'} ${(end - start).toLocaleString('en')} characters`;
  return `${part} are past the input limit of ${model}. It does not read them, so they are not attacked.`;
}

export function describeLeftOut({ kinds, reason }: LeftOut): string {
  const why =
    reason === 'not-english' ? 'The text does not read as English' : 'The helper models are not downloaded';
  return `${why}, so these kinds of edit were left out: ${kinds.join(', ')}.`;
}

export function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

function findingAt(document: TextDocument, code: Finding['code'], span: Span, message: string): Finding {
  return { code, severity: SEVERITIES[code], range: rangeOf(document, span), message };
}
