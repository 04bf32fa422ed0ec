import { once } from 'node:events';
import { appendFileSync, closeSync, openSync, truncateSync } from 'node:fs';
import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import { isSameFile } from '../documents/file';
import { badInput, FlipwordError, messageOf } from '../errors';
import { clearProgress } from './progress';

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface Output {
  colours: Colours;
  /** Lines, or a text as it is. It waits for a slow reader, so that nothing piles up in memory. */
  write(lines: string[] | string): Promise<void>;
  close(): void;
}

/** Standard output, or `file`, which may not be one of `inputs`. It is emptied, but for `keptBytes`. */
export function openOutput(
  file: string | undefined,
  inputs: (string | undefined)[],
  { flag = '--out', keptBytes = 0 } = {},
): Output {
  if (file === undefined) {
    return {
      colours: picocolors.createColors(isatty(process.stdout.fd) && picocolors.isColorSupported),
      async write(lines) {
        if (process.stdout.isTTY && lines.length > 0) clearProgress();
        if (!process.stdout.write(joined(lines))) await once(process.stdout, 'drain');
      },
      close: () => undefined,
    };
  }
  refuseInput(file, inputs, flag);
  let descriptor: number;
  try {
    if (keptBytes > 0) truncateSync(file, keptBytes);
    descriptor = openSync(file, keptBytes > 0 ? 'a' : 'w');
  } catch (error) {
    throw isDiskFull(error) ? unwritten(file, error) : badPath(file, error, flag);
  }
  return {
    colours: picocolors.createColors(false),
    write(lines) {
      try {
        // At once, so that a result that was shown as done outlives the process.
        appendFileSync(descriptor, joined(lines));
        return Promise.resolve();
      } catch (error) {
        return Promise.reject(unwritten(file, error));
      }
    },
    close: () => {
      closeSync(descriptor);
    },
  };
}

export function refuseInput(file: string | undefined, inputs: (string | undefined)[], flag: string): void {
  if (file === undefined) return;
  try {
    if (inputs.some((input) => input && isSameFile(input, file))) throw new Error('this command reads it');
  } catch (error) {
    throw badPath(file, error, flag);
  }
}

function badPath(file: string, cause: unknown, flag: string): FlipwordError {
  return badInput(`${file} cannot be written (${messageOf(cause)}). Give ${flag} another path.`);
}

function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException).code ?? '');
}

function unwritten(file: string, cause: unknown): FlipwordError {
  const advice = isDiskFull(cause) ? ' Make room on its disk.' : '';
  return new FlipwordError('environment', `${file} cannot be written (${messageOf(cause)}).${advice}`, {
    cause,
  });
}

function joined(lines: string[] | string): string {
  if (typeof lines === 'string') return lines;
  return lines.length > 0 ? `${lines.join('\n')}\n` : '';
}
