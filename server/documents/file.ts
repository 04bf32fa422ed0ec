import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { badInput, FlipwordError, messageOf } from '../errors';
import type { ColumnChoice } from './columns';
import { type DataSet, parseDataSet, readerFor } from './dataSet';

const MAX_FILE_MEGABYTES = 100;

/** UTF-8, or UTF-16 with a byte-order mark. Anything else would be a guess, so it is refused. */
export function readTextFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw badInput(`There is no file ${file}. Check the path.`);
  if (stats.isDirectory()) throw badInput(`${file} is a folder. Name a file in it.`);
  if (stats.size > MAX_FILE_MEGABYTES * 1e6) {
    throw badInput(`${file} is over the limit of ${MAX_FILE_MEGABYTES} MB. Split it, or take a sample.`);
  }
  const bytes = readFileSync(file);
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    if (!text.slice(0, 4).includes('\0')) return text;
  } catch {
    // Reported below, with UTF-16 that lacks its mark.
  }
  throw badInput(`${file} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").`);
}

export function readDataSet(file: string, choice: ColumnChoice = {}): DataSet {
  // A spreadsheet is refused for its format, not for its encoding.
  readerFor(file);
  const source = readTextFile(file);
  try {
    return parseDataSet(source, file, choice);
  } catch (error) {
    throw error instanceof FlipwordError ? badInput(`${file}: ${messageOf(error)}`) : error;
  }
}
