import { badInput, type FlipwordError } from '../errors';

// docs/files.md states each of these.
export const MAX_TEXT_LENGTH = 100_000;
export const MAX_ROW_LENGTH = 1_000_000;
/** Past this, a row is too big even to step over. */
export const MAX_UNBROKEN_LENGTH = 10_000_000;
export const MAX_COLUMNS = 5_000;
export const MAX_DEPTH = 64;
export const MAX_FILE_MEGABYTES = 100;

export const TOO_DEEP = `is nested too deeply, over the limit of ${MAX_DEPTH} levels. Flatten it.`;

export function tooLong(length: number, limit: number): string {
  return `${length.toLocaleString('en')} characters, over the limit of ${limit.toLocaleString('en')}. Split it.`;
}

export function endlessRow(): FlipwordError {
  return badInput(
    `A row runs on for over ${MAX_UNBROKEN_LENGTH.toLocaleString('en')} characters, and the limit is ${MAX_ROW_LENGTH.toLocaleString('en')}. Check the file's line breaks.`,
  );
}

export function checkUnpackedSize(bytes: number): void {
  if (bytes > MAX_FILE_MEGABYTES * 1e6)
    throw badInput(`Unpacked, it is over the limit of ${MAX_FILE_MEGABYTES} MB. Split it, or take a sample.`);
}
