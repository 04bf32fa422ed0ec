import { type CodeLens, Range } from 'vscode-languageserver/node';
import type { Example } from '../documents/dataSet';
import { Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import { wordsOf } from '../text/words';
import { describePrediction } from '../workspace/findings';
import type { DataFile } from './dataFile';
import { Commands } from './protocol';

/** Rows get lenses this far around the view, so a large file costs no more than a small one. */
export const LENS_REACH_LINES = 1000;
const PROSE_SAMPLE_ROWS = 20;
const PROSE_WORDS = 4;

export interface LensData {
  uri: string;
  row: number;
}

/** A lens on top about the model, and for a bound file two a row: its prediction, and Attack. */
export function codeLensesOf(file: DataFile, registry: ModelRegistry): CodeLens[] {
  const { uri } = file.live;
  // Most .txt files are not data.
  if (/\.txt$/i.test(uri) && !file.isBound()) return [];
  const snapshot = file.snapshot();
  const { source, dataSet, document } = snapshot;
  const lens = (range: Range, title: string, command: string, ...rest: unknown[]): CodeLens => ({
    range,
    command: { title, command, arguments: [uri, ...rest] },
  });
  const top = Range.create(0, 0, 0, 0);
  if (!source)
    return holdsProse(dataSet.examples) ? [lens(top, 'Flipword: choose a model', Commands.chooseModel)] : [];

  const isOnDisk = registry.isOnDisk(source);
  const { firstLine, lastLine } = file.viewport;
  const rows = snapshot.examplesOnLines(firstLine - LENS_REACH_LINES, lastLine + LENS_REACH_LINES);
  return [
    lens(top, `Model: ${plainTitle(source.name)}`, Commands.chooseModel),
    ...(isOnDisk ? [] : [lens(top, 'Download it', Commands.downloadModel)]),
    ...rows.flatMap(({ row, span }) => {
      const start = document.positionAt(span.start);
      const range = { start, end: start };
      const prediction = isOnDisk ? [{ range, data: { uri, row } satisfies LensData }] : [];
      return [...prediction, lens(range, 'Attack', Commands.attack, range)];
    }),
  ];
}

/** The title of a row's prediction lens. The editor asks only for the rows in view. */
export async function predictionTitle(
  file: DataFile,
  row: number,
  registry: ModelRegistry,
  signal: AbortSignal,
) {
  const snapshot = file.snapshot();
  const example = snapshot.dataSet.examples.find((candidate) => candidate.row === row);
  if (!example || !snapshot.source || !registry.isOnDisk(snapshot.source)) return undefined;
  const examiner = snapshot.examinerFor(await registry.open(snapshot.source));
  const verdict = await examiner.predict(example, { priority: Priority.visible, signal });
  const title = plainTitle(describePrediction(verdict));
  return verdict.correct === false
    ? `$(warning) ${title}, but labelled ${plainTitle(example.label ?? '')}`
    : title;
}

function holdsProse(examples: Example[]): boolean {
  return examples.slice(0, PROSE_SAMPLE_ROWS).some(({ text }) => wordsOf(text).length >= PROSE_WORDS);
}

/** A lens would draw `$(name)` as an icon. */
function plainTitle(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
