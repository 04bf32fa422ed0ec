import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import { badInput, messageOf } from '../errors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface Output {
  colours: Colours;
  write(line: string): void;
  close(): void;
}

/** Standard output, or `file`, which may not be one of `inputs`. */
export function openOutput(file: string | undefined, inputs: (string | undefined)[]): Output {
  if (file === undefined) {
    return {
      colours: picocolors.createColors(isatty(process.stdout.fd) && picocolors.isColorSupported),
      write: (line) => process.stdout.write(`${line}\n`),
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
    write: (line) => writeSync(descriptor, `${line}\n`),
    close: () => {
      closeSync(descriptor);
    },
  };
}

function isSameFile(...files: [string, string]): boolean {
  const [a, b] = files.map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return !!a && a.ino === b?.ino && a.dev === b.dev;
}
