import path from 'node:path';
import { badInput } from '../errors';
import type { ColumnChoice } from './columns';
import { BINARY_EXTENSIONS, PROMPT_EXTENSIONS, TEXT_EXTENSIONS } from './extensions';
import { isConll, readConll } from './formats/conll';
import { DELIMITERS, isTabbed, readDelimited } from './formats/delimited';
import { readDocument } from './formats/document';
import { isFastText, readFastText } from './formats/fastText';
import { jsonTree } from './formats/json';
import { isJsonLines, isOneDocument, readJsonLines } from './formats/jsonLines';
import { readPlainText } from './formats/plainText';
import type { Tree } from './formats/tree';
import { yamlTree } from './formats/yaml';
import { HEAD_LENGTH } from './lines';
import { asTestLines, asTestTable, readPromptTable, readTests } from './prompts/caseTables';
import { isPromptfoo } from './prompts/formats/promptfoo';
import { isPromptFile } from './prompts/promptFile';
import type { LineLayout, Table } from './records';

export type LineReader = (head: string, choice: ColumnChoice) => LineLayout;
type Reader = { lines: LineReader } | { whole: (source: string, choice: ColumnChoice) => Table };

const EXTENSIONS = [...TEXT_EXTENSIONS, ...BINARY_EXTENSIONS];

/** A text view is named after its file, and then its own format. */
export const VIEWS = {
  parquet: { extension: 'jsonl', format: 'Parquet' },
  xlsx: { extension: 'csv', format: 'Excel' },
};

function knownExtension(fileName: string) {
  return [...EXTENSIONS, ...PROMPT_EXTENSIONS].find((extension) =>
    fileName.toLowerCase().endsWith(`.${extension}`),
  );
}

export function isDataFile(fileName: string): boolean {
  return knownExtension(fileName) !== undefined;
}

export function extensionOf(fileName: string) {
  const extension = knownExtension(fileName);
  if (extension) return extension;
  throw badInput(`Flipword cannot read ${path.basename(fileName)}. Save it as .${EXTENSIONS.join(', .')}.`);
}

/** The format of the binary file that `fileName` is the text view of, if it is one. */
export function viewedFormat(fileName: string): string | undefined {
  return Object.entries(VIEWS).find(([binary, { extension }]) =>
    fileName.toLowerCase().endsWith(`.${binary}.${extension}`),
  )?.[1].format;
}

/** Some extensions are shared by several formats, which the start of `source` tells apart. */
export function readerFor(fileName: string, source: string): Reader {
  const start = source.slice(0, HEAD_LENGTH);
  const prompt: Reader = { whole: (whole) => readPromptTable(whole, fileName) };
  if (isPromptFile(fileName)) return prompt;
  const document = (treeOf: (whole: string) => Tree, syntax: string): Reader => ({
    whole(whole, choice) {
      const tree = treeOf(whole);
      if (isPromptfoo(tree.value)) return readPromptTable(whole, fileName);
      return readTests(tree, fileName, choice) ?? readDocument(tree, syntax, choice);
    },
  });
  const jsonLines: Reader = {
    lines: (head, choice) => asTestLines(readJsonLines(head), head, fileName, choice),
  };
  const table = (read: LineReader): Reader => ({
    lines: (head, choice) => asTestTable(read(head, choice), fileName, choice),
  });
  switch (extensionOf(fileName)) {
    case 'csv': {
      const delimiters = viewedFormat(fileName) ? [','] : DELIMITERS;
      return table((head, choice) => readDelimited(head, delimiters, choice));
    }
    case 'tsv':
      return table(readTabbed);
    case 'jsonl':
    case 'ndjson':
      return isOneDocument(start) ? document(jsonTree, 'JSON') : jsonLines;
    case 'json':
      return isJsonLines(start) ? jsonLines : document(jsonTree, 'JSON');
    case 'yaml':
    case 'yml':
      return document(yamlTree, 'YAML');
    case 'ft':
      return { lines: readFastText };
    case 'conll':
    case 'conllu':
    case 'iob':
    case 'bio':
      return { lines: readConll };
    case 'txt':
    case 'train':
    case 'valid':
    case 'dev':
    case 'test':
      return { lines: readAnyLines };
    case 'parquet':
    case 'xlsx':
      throw badInput(`${path.basename(fileName)} is not text. Open its text view.`);
    default:
      return prompt;
  }
}

function readTabbed(head: string, choice: ColumnChoice): LineLayout {
  return isConll(head) ? readConll(head) : readDelimited(head, ['\t'], choice);
}

function readAnyLines(head: string, choice: ColumnChoice): LineLayout {
  if (isFastText(head)) return readFastText();
  return isConll(head) || isTabbed(head) ? readTabbed(head, choice) : readPlainText();
}
