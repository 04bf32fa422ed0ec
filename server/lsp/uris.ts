import { URI } from 'vscode-uri';
import { VIEW_SCHEME } from './protocol';

/** The file behind a document or its text view. */
export function fileOf(uri: string): string | undefined {
  const { scheme, fsPath } = URI.parse(uri);
  if (scheme === VIEW_SCHEME) return fsPath.replace(/\.\w+$/, '');
  return scheme === 'file' ? fsPath : undefined;
}
