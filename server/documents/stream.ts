import { createReadStream } from 'node:fs';
import { badInput } from '../errors';
import type { ColumnChoice } from './columns';
import { type DataSet, dataSetOf, readHead } from './dataSet';
import { decoderFor, inFile, readDataSet, sizeOf } from './file';
import { endlessRow, MAX_UNBROKEN_LENGTH } from './limits';
import { countOf, HEAD_LENGTH, headOf, newlineOf } from './lines';
import { extensionOf, readerFor, VIEWS } from './reader';

/** Small enough that a piece's rows die young, which keeps the heap flat. */
const CHUNK_BYTES = 32 * 1024;

/**
 * The file as successive small data sets, each with its own `source`, which starts on `firstLine` (from 0).
 * A format that is not read by lines comes as one.
 */
export async function* streamRows(
  file: string,
  choice: ColumnChoice = {},
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<DataSet & { firstLine: number }> {
  const opening = await openingOf(file);
  if (!opening) {
    yield { ...(await readDataSet(file, choice)), firstLine: 0 };
    return;
  }
  const { start, lines } = opening;
  const { outline, newSplitter } = inFile(file, () => readHead(headOf(start), lines, file, choice));
  const split = newSplitter();
  const newline = newlineOf(start);

  let unread = '';
  let leftOver = 0;
  let firstRow = 0;
  let firstLine = 0;
  for await (const { text, isLast } of textOf(file, chunkBytes)) {
    unread += text;
    // Waiting for an unfinished row to double keeps the work linear.
    if (!isLast && unread.length < Math.min(2 * leftOver, MAX_UNBROKEN_LENGTH)) continue;
    const piece = isLast ? unread : unread.slice(0, unread.lastIndexOf(newline) + 1);
    const { records, end } = inFile(file, () => split(piece, isLast));
    const source = piece.slice(0, end);
    if (records.length > 0 || (isLast && firstRow === 0))
      yield { ...dataSetOf(source, records, outline, firstRow), firstLine };
    firstRow += records.length;
    firstLine += countOf(source, newline);
    unread = unread.slice(end);
    leftOver = unread.length;
    if (leftOver > MAX_UNBROKEN_LENGTH) throw badInput(`${file}:${firstLine + 1}: ${endlessRow().message}`);
  }
}

/** Whether `streamRows` needs to hold only a part of the file at a time. */
export async function isStreamed(file: string): Promise<boolean> {
  return !!(await openingOf(file));
}

/** Nothing for a format that is not read by lines. */
async function openingOf(file: string) {
  if (extensionOf(file) in VIEWS) return undefined;
  const start = await startOf(file);
  const reader = readerFor(file, start);
  return 'whole' in reader ? undefined : { start, lines: reader.lines };
}

/** Enough of the file to hold its head. */
async function startOf(file: string): Promise<string> {
  let start = '';
  for await (const { text } of textOf(file, CHUNK_BYTES)) {
    const endsHead = start.length > HEAD_LENGTH && /[\r\n]./s.test(text);
    start += text;
    if (endsHead || start.length > MAX_UNBROKEN_LENGTH) break;
  }
  return start;
}

async function* textOf(file: string, chunkBytes: number) {
  if (sizeOf(file) > 0) {
    let decode: ReturnType<typeof decoderFor> | undefined;
    for await (const bytes of createReadStream(file, {
      highWaterMark: chunkBytes,
    }) as AsyncIterable<Buffer>) {
      decode ??= decoderFor(file, bytes);
      yield { text: decode(bytes, false), isLast: false };
    }
    decode?.(undefined, true);
  }
  yield { text: '', isLast: true };
}
