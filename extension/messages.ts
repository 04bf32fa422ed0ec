import * as vscode from 'vscode';
import { messageOf } from '../server/errors';
import { plainTitle } from '../server/lsp/protocol';

/** A notification would turn [text](command:…) in a row, a file name or a label into a link. */
export function plainMessage(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Turns a command's failure into one notification. */
export function showingErrors<Args extends unknown[]>(command: (...args: Args) => Promise<unknown>) {
  return (...args: Args): void => {
    command(...args).catch((error: unknown) => {
      void vscode.window.showErrorMessage(plainMessage(messageOf(error)));
    });
  };
}

/** For what needs no answer. */
export function flash(message: string): void {
  vscode.window.setStatusBarMessage(plainTitle(message), 4000);
}
