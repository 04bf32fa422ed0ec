import { type ColumnChoice, isNumber } from '../columns';
import { jsonTree } from '../formats/json';
import { keysAt, listAt, type Tree } from '../formats/tree';
import type { Layout, LineLayout, RawRecord, SoundRecord, Table } from '../records';
import { isAssertionColumn } from './formats/promptfooAssertions';
import { areKeysOfTest, recordOfTestRow, recordsOfTest } from './formats/promptfooTests';
import { NamedFiles } from './namedFiles';
import type { PromptFile } from './prompt';
import { readWithCases } from './promptFile';

/** The choice with which a data set, or a prompt file's `casesFile`, is read as cases of its prompts. */
export function choiceForCases({ format, prompts, defaults }: PromptFile, fileName: string): ColumnChoice {
  return {
    variables: [...new Set(prompts.flatMap(({ variables }) => variables))],
    defaults,
    namedBy: format === 'promptfoo' ? fileName : undefined,
  };
}

/** A prompt file's own cases. */
export function readPromptTable(source: string, fileName: string): Table {
  const { promptFile, cases } = readWithCases(source, fileName);
  const { variables } = choiceForCases(promptFile, fileName);
  return { ...layoutOfCases(cases, promptFile.format), variables, records: cases, promptFile };
}

function layoutOfCases(records: RawRecord[], format = 'promptfoo tests'): Layout {
  const columns = [...new Set(records.flatMap((record) => ('get' in record && record.variables) || []))];
  return { format, isRecognised: true, columns, variables: columns };
}

/** The rows of a document that is a list of promptfoo's tests, or nothing for any other. */
export function readTests(
  tree: Tree,
  fileName: string,
  { defaults, namedBy }: ColumnChoice,
): Table | undefined {
  if (!listAt(tree.value).some((test) => areKeysOfTest(keysAt(test)))) return undefined;
  const files = new NamedFiles(namedBy ?? fileName);
  const records = keysAt(tree.value).flatMap((key) => recordsOfTest(tree, [key], files, defaults));
  return { ...layoutOfCases(records), records };
}

/** JSON lines, read as promptfoo's tests if that is what they are. */
export function asTestLines(
  layout: LineLayout,
  head: string,
  fileName: string,
  choice: ColumnChoice,
): LineLayout {
  if (!areKeysOfTest(layout.columns)) return layout;
  const files = new NamedFiles(choice.namedBy ?? fileName);
  const newSplitter = withRecords(layout, (record, piece) =>
    recordsOfTest(jsonTree(piece, record.span), [], files, choice.defaults),
  );
  return { ...layoutOfCases(newSplitter()(head, true).records), newSplitter };
}

/** A table, read as promptfoo's tests if it has their `__expected` columns or a configuration names it. */
export function asTestTable(
  layout: LineLayout,
  fileName: string,
  { defaults, namedBy }: ColumnChoice,
): LineLayout {
  const { columns } = layout;
  const expected = columns.filter(isAssertionColumn);
  if (expected.length === 0 && !namedBy) return layout;
  const files = new NamedFiles(namedBy ?? fileName);
  return {
    ...layout,
    variables:
      expected.length > 0
        ? columns.filter((column) => !column.startsWith('__') && !isNumber(column))
        : undefined,
    newSplitter: withRecords(layout, (record, piece) =>
      recordOfTestRow(record, columns, piece, files, defaults),
    ),
  };
}

function withRecords(
  { newSplitter }: LineLayout,
  recordsOf: (record: SoundRecord, piece: string) => RawRecord[],
): LineLayout['newSplitter'] {
  return () => {
    const split = newSplitter();
    return (piece, isLast) => {
      const { records, end } = split(piece, isLast);
      return {
        records: records.flatMap((record) => ('get' in record ? recordsOf(record, piece) : record)),
        end,
      };
    };
  };
}
