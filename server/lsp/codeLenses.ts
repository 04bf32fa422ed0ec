import { type CodeLens, Range } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { FLAGS } from '../analyses/flags/flags';
import type { Example } from '../documents/dataSet';
import { percent, plural, sum } from '../numbers';
import { wordsOf } from '../text/words';
import { ANSWER_CODES, type AnswerCode, type RowCode } from '../workspace/codes';
import { describePrediction } from '../workspace/findings';
import type { Checker } from './checker';
import type { DataFile } from './dataFile';
import { promptLensesOf } from './promptViews';
import { Commands, plainTitle, REMEDIES } from './protocol';
import type { RowResult } from './rowResults';
import type { Services } from './services';
import { type Row, type Snapshot, spanOf } from './snapshot';

/** Rows get lenses this far around the view, so a large file costs no more than a small one. */
export const LENS_REACH_LINES = 80;
const MAX_LENSED_ROWS = 400;
const PROSE_SAMPLE_ROWS = 20;
const PROSE_WORDS = 4;
const MAX_UNBOUND_CHARACTERS = 300_000;

const COUNTED_AS: Record<AnswerCode, string> = {
  'wrong-prediction': 'wrong',
  'wording-flip': 'flipped by rewording',
  'typo-flip': 'fragile to typos',
  'past-input-limit': 'too long',
};

/** On top, the summary and the model. For a bound file, two a row: Attack, and its verdict once there is one. */
export function codeLensesOf(checker: Checker, { background, settings }: Services): CodeLens[] {
  const { file, results } = checker;
  const { source } = file.bound();
  if (!settings.codeLens || (!source && isLargeAndLikelyNotData(file.live))) return [];
  const snapshot = file.snapshot();
  const lens = (range: Range, title: string, command: string, ...rest: unknown[]): CodeLens => ({
    range,
    command: { title, command, arguments: [file.live.uri, ...rest] },
  });
  const top = Range.create(0, 0, 0, 0);
  const prompts = promptLensesOf(checker);
  if (!source) {
    return looksLikeData(file) || prompts.length > 0
      ? [lens(top, 'Flipword: choose a model', Commands.chooseModel), ...prompts]
      : [];
  }
  if (snapshot.rowCount + prompts.length === 0) return [];

  const obstacle = background.obstacleTo(source, checker.isScanning);
  const { firstLine, lastLine } = file.viewport;
  const around = { firstLine: firstLine - LENS_REACH_LINES, lastLine: lastLine + LENS_REACH_LINES };
  const summary = summaryOf(checker, snapshot);
  const isPartial = checker.publisher.summary.complete < snapshot.rowCount;
  return [
    ...(summary ? [lens(top, summary, Commands.reportSoFar)] : []),
    ...(obstacle ? [lens(top, REMEDIES[obstacle].title, REMEDIES[obstacle].command)] : []),
    ...(summary && obstacle !== 'paused' && isPartial
      ? [checker.isScanning ? lens(top, 'Stop', Commands.stopScan) : lens(top, 'Check all', Commands.scan)]
      : []),
    ...(summary && !results.basis?.language && settings.diagnostics.severity['wording-flip'] !== 'off'
      ? [lens(top, 'Find rewordings too…', Commands.downloadWordingModels)]
      : []),
    lens(top, `Model: ${plainTitle(source.name)}`, Commands.chooseModel),
    ...prompts,
    ...aloneOnTheirLines(file, file.rowsOn(snapshot, around).slice(0, MAX_LENSED_ROWS)).flatMap((row) => {
      const start = file.live.positionAt(spanOf(row).start);
      const range = { start, end: start };
      const result = results.of(row.example);
      return [
        lens(range, 'Attack', Commands.attack, range),
        ...(result ? [{ range, command: { title: verdictOf(row.example, result), command: '' } }] : []),
      ];
    }),
  ];
}

/** Lenses for several rows on one line could not be told apart. */
function aloneOnTheirLines(file: DataFile, rows: Row[]): Row[] {
  const lines = rows.map((row) => file.lineOf(row));
  return rows.filter((_, index) => lines[index - 1] !== lines[index] && lines[index + 1] !== lines[index]);
}

function summaryOf({ publisher, flagger }: Checker, { rowCount }: Snapshot): string | undefined {
  const { answered, complete, findings } = publisher.summary;
  if (answered === 0) return undefined;
  const counts = ANSWER_CODES.flatMap((code) =>
    findings[code] ? `${findings[code].toLocaleString('en')} ${COUNTED_AS[code]}` : [],
  );
  const flags = sum(FLAGS.map((name) => findings[name] ?? 0));
  if (flags > 0) counts.push(plural(flags, 'flag'));
  const rows = plural(rowCount, 'row');
  const progress = complete < rowCount ? ` (${complete.toLocaleString('en')} checked in full)` : '';
  return `${rows}${progress}: ${counts.join(', ') || 'no findings'}${flagger.isWaiting ? '; flags wait for Check all' : ''}`;
}

export function verdictOf({ label }: Example, { check, findings }: RowResult): string {
  const { verdict, slips, flips, isComplete } = check;
  const answer = plainTitle(describePrediction(verdict));
  if (verdict.correct === false)
    return `⚠ ${answer}${label === null ? '' : `, but labelled ${plainTitle(label)}`}`;
  const has = (code: RowCode) => findings.some((finding) => finding.code === code);
  const weaknesses = [
    has('wording-flip') && 'a rewording flips it',
    check.isDistracted && 'a distractor flips it',
    has('typo-flip') && slips && `about ${percent(slips.flips / slips.tried)} of slips flip it`,
  ].filter(Boolean);
  const otherwise = flips.length > 0 ? plural(flips.length, 'rare flip') : isComplete && 'no flip found';
  return [answer, weaknesses.join(', ') || otherwise].filter(Boolean).join(' · ');
}

/** Whether a file without a model is worth offering one for. */
export function looksLikeData(file: DataFile): boolean {
  if (isLargeAndLikelyNotData(file.live)) return false;
  const { outline, pieces } = file.snapshot();
  return outline.isRecognised && holdsProse(pieces[0]?.dataSet.examples ?? []);
}

/** A lock file or a log is not worth parsing after every keystroke. */
function isLargeAndLikelyNotData(document: TextDocument): boolean {
  return /\.(json|ya?ml|txt)$/i.test(document.uri) && document.getText().length > MAX_UNBOUND_CHARACTERS;
}

function holdsProse(examples: Example[]): boolean {
  return examples.slice(0, PROSE_SAMPLE_ROWS).some(({ text }) => wordsOf(text).length >= PROSE_WORDS);
}
