import * as vscode from 'vscode';
import { messageOf } from '../server/errors';

/** Turns a command's failure into one notification. */
export function showingErrors<Args extends unknown[]>(command: (...args: Args) => Promise<unknown>) {
  return (...args: Args): void => {
    command(...args).catch((error: unknown) => {
      // A notification would turn [text](command:…) in a file or label name into a link.
      void vscode.window.showErrorMessage(messageOf(error).replaceAll('](', '] ('));
    });
  };
}
