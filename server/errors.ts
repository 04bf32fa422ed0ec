/**
 * A failure whose message names the cause and the remedy, fit to show as it is.
 * `input`: something the user gave is wrong. `environment`: the network, the disk or a process failed.
 */
export class FlipwordError extends Error {
  constructor(
    readonly fault: 'input' | 'environment',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'FlipwordError';
  }
}

export function badInput(message: string, cause?: unknown): FlipwordError {
  return new FlipwordError('input', message, { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** Narrows a lookup that cannot miss unless Flipword has a bug. */
export function defined<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('Internal error: a required value is missing.');
  return value;
}
