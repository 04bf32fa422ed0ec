import { type CodeLens, Range } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Example } from '../documents/dataSet';
import { Priority } from '../models/model';
import { wordsOf } from '../text/words';
import { describePrediction } from '../workspace/findings';
import type { BackgroundModels } from './backgroundModels';
import type { DataFile } from './dataFile';
import { Commands } from './protocol';

/** Rows get lenses this far around the view, so a large file costs no more than a small one. */
export const LENS_REACH_LINES = 1000;
const PROSE_SAMPLE_ROWS = 20;
const PROSE_WORDS = 4;
const MAX_UNBOUND_CHARACTERS = 300_000;

export interface LensData {
  uri: string;
  row: number;
}

/** A lens on top about the model, and for a bound file two a row: its prediction, and Attack. */
export function codeLensesOf(file: DataFile, models: BackgroundModels): CodeLens[] {
  const { uri } = file.live;
  if (isLargeAndLikelyNotData(file.live) && !file.isBound()) return [];
  const snapshot = file.snapshot();
  const { source, dataSet, document } = snapshot;
  const lens = (range: Range, title: string, command: string, ...rest: unknown[]): CodeLens => ({
    range,
    command: { title, command, arguments: [uri, ...rest] },
  });
  const top = Range.create(0, 0, 0, 0);
  if (!source)
    return dataSet.isRecognised && holdsProse(dataSet.examples)
      ? [lens(top, 'Flipword: choose a model', Commands.chooseModel)]
      : [];

  const obstacle = models.obstacleTo(source);
  const { firstLine, lastLine } = file.viewport;
  const rows = snapshot.examplesOnLines(firstLine - LENS_REACH_LINES, lastLine + LENS_REACH_LINES);
  return [
    lens(top, `Model: ${plainTitle(source.name)}`, Commands.chooseModel),
    ...(obstacle === 'download' ? [lens(top, 'Download it', Commands.downloadModel)] : []),
    ...(obstacle === 'approval' ? [lens(top, 'Check in the background…', Commands.approve)] : []),
    ...rows.flatMap(({ row, span }) => {
      const start = document.positionAt(span.start);
      const range = { start, end: start };
      const prediction = obstacle ? [] : [{ range, data: { uri, row } satisfies LensData }];
      return [...prediction, lens(range, 'Attack', Commands.attack, range)];
    }),
  ];
}

/** The title of a row's prediction lens. The editor asks only for the rows in view. */
export async function predictionTitle(
  file: DataFile,
  row: number,
  models: BackgroundModels,
  signal: AbortSignal,
) {
  const snapshot = file.snapshot();
  const example = snapshot.dataSet.examples.find((candidate) => candidate.row === row);
  const examiner = example && (await models.examinerOf(snapshot));
  if (!example || !examiner) return undefined;
  const verdict = await examiner.predict(example, { priority: Priority.visible, signal });
  const title = plainTitle(describePrediction(verdict));
  return verdict.correct === false
    ? `$(warning) ${title}, but labelled ${plainTitle(example.label ?? '')}`
    : title;
}

/** A lock file or a log is not worth parsing after every keystroke. */
function isLargeAndLikelyNotData(document: TextDocument): boolean {
  return /\.(json|ya?ml|txt)$/i.test(document.uri) && document.getText().length > MAX_UNBOUND_CHARACTERS;
}

function holdsProse(examples: Example[]): boolean {
  return examples.slice(0, PROSE_SAMPLE_ROWS).some(({ text }) => wordsOf(text).length >= PROSE_WORDS);
}

/** A lens would draw `$(name)` as an icon. */
function plainTitle(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
