import { once } from 'node:events';
import { appendFile, closeSync, openSync } from 'node:fs';
import { isatty } from 'node:tty';
import { promisify } from 'node:util';
import picocolors from 'picocolors';
import { isSameFile } from '../documents/file';
import { badInput, messageOf } from '../errors';
import { clearProgress } from './progress';

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface Output {
  colours: Colours;
  /** Waits for a slow reader, so that lines do not pile up in memory. */
  write(lines: string[]): Promise<void>;
  close(): void;
}

/** Standard output, or `file`, which may not be one of `inputs`. */
export function openOutput(file: string | undefined, inputs: (string | undefined)[]): Output {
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
  let descriptor: number;
  try {
    if (inputs.some((input) => input && isSameFile(input, file))) throw new Error('this command reads it');
    descriptor = openSync(file, 'w');
  } catch (error) {
    throw badInput(`${file} cannot be written (${messageOf(error)}). Give --out another path.`);
  }
  return {
    colours: picocolors.createColors(false),
    write: (lines) => promisify(appendFile)(descriptor, joined(lines)),
    close: () => {
      closeSync(descriptor);
    },
  };
}

function joined(lines: string[]): string {
  return lines.length > 0 ? `${lines.join('\n')}\n` : '';
}
