import prettyBytes from 'pretty-bytes';
import type { DownloadHandler } from '../runtime/hub/download';
import { clearProgress, Progress } from './progress';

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
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function downloadWithBar(signal: AbortSignal): DownloadHandler {
  return async (download) => {
    tell(`Downloading ${download.model} (${prettyBytes(download.bytes)})`);
    const progress = new Progress('Downloading', download.bytes, prettyBytes);
    try {
      await download.run(progress.moveTo.bind(progress), signal);
    } finally {
      progress.stop();
    }
  };
}
