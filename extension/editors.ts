import * as vscode from 'vscode';

/** From the walkthrough, that is the one beside it. */
export function editorInUse(): vscode.TextEditor {
  const editor =
    vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn);
  if (!editor) throw new Error('No text is open. Open a data file, or select a sentence in any file.');
  return editor;
}

/** Where it is shown already, if it is. It is no longer a preview, which the next file would close. */
export function showFile(file: vscode.Uri, preserveFocus = false): Thenable<vscode.TextEditor> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const shown = [activeTextEditor, ...visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === file.toString(),
  );
  const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.One;
  return vscode.window.showTextDocument(file, { viewColumn, preserveFocus, preview: false });
}
