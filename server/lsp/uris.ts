import { URI } from 'vscode-uri';
import { CELL_SCHEME, VIEW_SCHEME } from './protocol';

/** The file behind a document, its text view or a notebook's cell. */
export function fileOf(uri: string): string | undefined {
  const { scheme, path, fsPath } = URI.parse(uri);
  if (scheme === VIEW_SCHEME) return fsPath.replace(/\.\w+$/, '');
  // An unsaved notebook has only a name.
  return scheme === 'file' || (scheme === CELL_SCHEME && path.startsWith('/')) ? fsPath : undefined;
}
