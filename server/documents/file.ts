import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { badInput, FlipwordError, messageOf } from '../errors';
import type { ColumnChoice } from './columns';
import { type DataSet, parseDataSet } from './dataSet';
import { MAX_FILE_MEGABYTES } from './limits';
import { extensionOf, VIEWS } from './reader';

export function sizeOf(file: string): number {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw badInput(`There is no file ${file}. Check the path.`);
  if (stats.isDirectory()) throw badInput(`${file} is a folder. Name a file in it.`);
  return stats.size;
}

/** By any path or link. False if either is missing. */
export function isSameFile(...files: [string, string]): boolean {
  const [a, b] = files.map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return !!a && a.ino === b?.ino && a.dev === b.dev;
}

function readBytes(file: string): Buffer {
  if (sizeOf(file) > MAX_FILE_MEGABYTES * 1e6)
    throw badInput(`${file} is over the limit of ${MAX_FILE_MEGABYTES} MB. Split it, or take a sample.`);
  return readFileSync(file);
}

/** UTF-8, or UTF-16 with a byte-order mark. Anything else would be a guess, so it is refused. */
export function decoderFor(file: string, firstBytes: Uint8Array) {
  const notUtf8 = () => badInput(`${file} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").`);
  const encoding = getBOMEncoding(firstBytes);
  // UTF-16 without its mark can pass for UTF-8.
  if (!encoding && firstBytes.subarray(0, 4).includes(0)) throw notUtf8();
  const decoder = new TextDecoder(encoding ?? 'utf-8', { fatal: true });
  return (bytes: Uint8Array | undefined, isLast: boolean) => {
    try {
      return decoder.decode(bytes, { stream: !isLast });
    } catch {
      throw notUtf8();
    }
  };
}

export function readTextFile(file: string): string {
  const bytes = readBytes(file);
  return decoderFor(file, bytes)(bytes, true);
}

/** Says which file a reader's complaint is about. */
export function inFile<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FlipwordError ? badInput(`${file}: ${error.message}`) : error;
  }
}

/** A text file's text, or the read-only view of a binary one. `choice` may decide between a workbook's sheets. */
export async function readSource(
  file: string,
  choice: ColumnChoice = {},
): Promise<{ source: string; fileName: string }> {
  const extension = extensionOf(file);
  if (extension !== 'parquet' && extension !== 'xlsx') return { source: readTextFile(file), fileName: file };
  const bytes = readBytes(file);
  const { format, extension: viewExtension } = VIEWS[extension];
  const fileName = `${file}.${viewExtension}`;
  // Loaded on demand, since most runs need neither.
  const { viewOf } = await (extension === 'xlsx' ? import('./formats/xlsx') : import('./formats/parquet'));
  try {
    return { source: await viewOf(bytes, fileName, choice), fileName };
  } catch (error) {
    const cause =
      error instanceof FlipwordError
        ? error.message
        : `It cannot be read as ${format} (${messageOf(error)}). Export it again, without a password.`;
    throw badInput(`${file}: ${cause}`, error);
  }
}

export async function readDataSet(file: string, choice: ColumnChoice = {}): Promise<DataSet> {
  const { source, fileName } = await readSource(file, choice);
  const dataSet = inFile(file, () => parseDataSet(source, fileName, choice));
  if (dataSet.whyEmpty) throw badInput(`${file}: ${dataSet.whyEmpty}`);
  return dataSet;
}
