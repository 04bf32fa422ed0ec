import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Explanation } from '../analyses/explain/explain';
import { readSource } from '../documents/file';
import type { ModelSource } from '../models/source';

/** Gives what adds their file and lines to an explanation's training rows. `unsaved` is that file's text in an editor. */
export async function trainingLocator(
  source: ModelSource,
  unsaved: (file: string) => string | undefined = () => undefined,
): Promise<(explanation: Explanation) => Explanation> {
  if (source.kind !== 'fit') return (explanation) => explanation;
  const { file, columns } = source;
  const document = TextDocument.create(
    file,
    '',
    0,
    unsaved(file) ?? (await readSource(file, columns)).source,
  );
  return ({ training, ...explanation }) => ({
    ...explanation,
    ...(training && {
      training: {
        ...{ ...training, file },
        rows: training.rows.map((row) => ({
          ...row,
          copies: row.copies.map((copy) => ({ ...copy, line: document.positionAt(copy.offset).line + 1 })),
        })),
      },
    }),
  });
}
