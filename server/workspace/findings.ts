import type { Range, TextDocument } from 'vscode-languageserver-textdocument';
import { type Flags, raisedIn, type RowFlag } from '../analyses/flags/flags';
import type { LeftOut } from '../attack/attack';
import type { Flip } from '../attack/driver';
import { SUBSTITUTE_KINDS } from '../attack/kinds';
import { MIN_VALIDITY } from '../attack/recipes';
import type { Example } from '../documents/dataSet';
import { defined } from '../errors';
import { partnerOf } from '../models/model';
import type { Prediction } from '../models/prediction';
import { percent } from '../numbers';
import { describeEdits } from '../text/edits';
import { shortName } from '../text/excerpts';
import type { Span } from '../text/spans';
import { describeChange, describePrediction, labelOf } from './answerWords';
import type { Code, RowCode, Severity } from './codes';
import type { Ignored } from './configSchema';
import type { Examiner, ExaminerOptions } from './examiner';
import type { RowCheck } from './rowCheck';

export { describePrediction };

/** A finding as it is shown. */
export interface Finding {
  code: Code;
  severity: Severity;
  /** Lines and UTF-16 characters from 0, as the Language Server Protocol counts them. */
  range: Range;
  message: string;
}

/** A finding in a row, wherever the row is. */
export interface RowFinding {
  code: RowCode;
  /** Of the row's text. */
  span: Span;
  message: string;
  flip?: Flip;
  flag?: RowFlag;
  ignoredBy?: Ignored;
}

export interface Thresholds {
  /** The share of slips that must flip a row. */
  typoRate: number;
  /** What the judge must give a rewording. */
  rewordingValidity: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { typoRate: 0.1, rewordingValidity: MIN_VALIDITY.wording };

const ABOUT_LABELS: RowCode[] = ['wrong-prediction', 'mislabelled', 'conflict'];

/** What is worth underlining in a row: one finding of each kind at most, worst first. */
export function findingsOf(
  example: Example,
  { verdict, culprit, slips, flips, unread }: RowCheck,
  { model, options }: Examiner,
  { typoRate, rewordingValidity }: Thresholds,
): RowFinding[] {
  const { text } = example;
  const findings: RowFinding[] = [];
  const add = (code: RowCode, span: Span, message: string, flip?: Flip) => {
    findings.push({
      code,
      span,
      message,
      flip,
      ignoredBy: options.ignore?.find((entry) => covers(entry, code, example)),
    });
  };
  const addFlip = (code: RowCode, flip: Flip, opening: string) => {
    const message = `${opening} ${describeEdits(text, flip.edits)} ${describeChange(verdict, flip)} on ${model.name}.`;
    add(code, defined(flip.edits[0]), message, flip);
  };

  if (verdict.correct === false) {
    const message =
      describeFault(verdict, model.name) ??
      `Labelled ${labelOf(example)}, but predicted ${describePrediction(verdict)} by ${model.name}.`;
    add('wrong-prediction', culprit ?? { start: 0, end: text.length }, message);
  }
  const rewording = flips.find(
    ({ edits, validity = 0 }) =>
      validity >= rewordingValidity && edits.every(({ kind }) => SUBSTITUTE_KINDS.includes(kind)),
  );
  if (rewording) addFlip('wording-flip', rewording, 'The rewording');
  if (slips?.flip && slips.flips / slips.tried >= typoRate)
    addFlip('typo-flip', slips.flip, `About ${percent(slips.flips / slips.tried)} of slips flip this row:`);
  if (unread) add('past-input-limit', unread, describeUnread(unread, model.name));
  return findings;
}

/** The flips that are behind no finding. */
export function rareFlipsOf({ check, findings }: { check: RowCheck; findings: RowFinding[] }): Flip[] {
  return check.flips.filter((flip) => !findings.some((finding) => finding.flip?.text === flip.text));
}

/** A finding for each flag that is raised. */
export function flagFindingsOf(example: Example, flags: Flags, { ignore }: ExaminerOptions): RowFinding[] {
  return raisedIn(flags).map(({ name: code, ...flag }) => ({
    code,
    span: flag.span ?? { start: 0, end: example.text.length },
    message: defined(flag.reason),
    flag,
    ignoredBy: ignore?.find((entry) => covers(entry, code, example)),
  }));
}

/** What flipword.json needs in order to ignore this finding and no other. */
export function ignoring(code: RowCode, example: Example): Ignored {
  const { text, label } = example;
  const pairedWith = partnerOf(example)?.text;
  return {
    code,
    text,
    ...(pairedWith && { pairedWith }),
    ...(ABOUT_LABELS.includes(code) && label && { label }),
  };
}

function covers({ code, text, pairedWith, label }: Ignored, found: RowCode, example: Example): boolean {
  return (
    code === found &&
    text === example.text &&
    (pairedWith === undefined || pairedWith === partnerOf(example)?.text) &&
    (label === undefined || label === example.label)
  );
}

/** What is wrong with a prompt's reply, whatever its label. */
export function describeFault(
  { refusal, failed, reply = '' }: Prediction,
  model: string,
): string | undefined {
  if (refusal && !refusal.flag) return `${model} gives no answer. ${refusal.reason}`;
  return failed && `${model} replies "${shortName(reply)}", which fails the check: ${failed}.`;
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
