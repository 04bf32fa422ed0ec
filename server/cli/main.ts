#!/usr/bin/env node
import { CommanderError } from '@commander-js/extra-typings';
import { FlipwordError, isCancellation, messageOf } from '../errors';
import { createProgram } from './program';
import { ExitStatus, tell } from './terminal';

/** Long enough for a cancelled download to remove its half file. */
const CLEAN_UP_MS = 1000;

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    interruption.abort();
    setTimeout(() => process.exit(ExitStatus.interrupted), CLEAN_UP_MS).unref();
  });
}
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has had enough.
  process.exit(error.code === 'EPIPE' ? ExitStatus.done : report(error));
});

createProgram(interruption.signal)
  .parseAsync()
  .catch((error: unknown) => {
    // Other rows may still be in progress.
    interruption.abort();
    process.exitCode = report(error);
  });

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitStatus.done : ExitStatus.badInput;
  if (isCancellation(error)) return ExitStatus.interrupted;
  tell(`error: ${messageOf(error)}`);
  return error instanceof FlipwordError && error.fault === 'input' ? ExitStatus.badInput : ExitStatus.failure;
}
