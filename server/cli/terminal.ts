import { SingleBar } from 'cli-progress';
import prettyBytes from 'pretty-bytes';
import type { DownloadHandler } from '../runtime/hub/download';

export const ExitStatus = { done: 0, notPassed: 1, badInput: 2, failure: 3, interrupted: 130 } as const;

/** Users' text on one line, with nothing that a terminal would obey. */
export function printable(text: string): string {
  return text
    .replace(/\r\n|[\r\n]/g, '↵')
    .replaceAll('\t', ' ')
    .replace(
      /[\p{Cc}\u00ad\u200b\u2060\u202a-\u202e\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** Messages go to standard error, which leaves standard output to results. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function downloadWithBar(signal: AbortSignal): DownloadHandler {
  return async (download) => {
    tell(`Downloading ${download.model} (${prettyBytes(download.bytes)})`);
    const bar = new SingleBar({
      format: '{bar} {percentage}% | {done} | {eta_formatted} left',
      noTTYOutput: true,
      notTTYSchedule: 10_000,
    });
    bar.start(download.bytes, 0, { done: prettyBytes(0) });
    try {
      await download.run((bytes) => {
        bar.update(bytes, { done: prettyBytes(bytes) });
      }, signal);
    } finally {
      bar.stop();
    }
  };
}
