import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import readWorkbook, { type Row } from 'read-excel-file/universal';
import { badInput, FlipwordError } from '../../errors';
import { type ColumnChoice, isTextColumn } from '../columns';
import { type DataSet, parseDataSet } from '../dataSet';
import { checkUnpackedSize } from '../limits';

const MAX_CELLS = 20_000_000;
const FILLED_CELL = /<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;

/** The sheet that holds the rows, as CSV. Sheets with the same columns, such as train and test, follow each other. */
export async function viewOf(bytes: Buffer, fileName: string, choice: ColumnChoice): Promise<string> {
  checkSize(bytes);
  const sheets = (await readWorkbook(bytes, { trim: false }))
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => ({
      name: sheet,
      csv: `${Papa.unparse(
        data.map((row) => row.map(shown)),
        { newline: '\n' },
      )}\n`,
    }));
  if (sheets.length <= 1) return sheets[0]?.csv ?? '';

  const read = sheets.flatMap(({ name, csv }) => {
    try {
      const dataSet = parseDataSet(csv, fileName, choice);
      return dataSet.examples.length > 0 ? [{ name, dataSet, rank: rankOf(dataSet) }] : [];
    } catch (error) {
      if (error instanceof FlipwordError) return [];
      throw error;
    }
  });
  const [first, ...others] = read.filter(({ rank }) => read.every((other) => other.rank <= rank));
  // Reading the first sheet will say what is wrong.
  if (!first) return sheets[0]?.csv ?? '';
  if (others.some(({ dataSet }) => dataSet.columns.join() !== first.dataSet.columns.join())) {
    const names = [first, ...others].map(({ name }) => `"${name}"`).join(', ');
    throw badInput(`The sheets ${names} all hold texts, in different columns. Save the one you want as CSV.`);
  }
  return first.dataSet.source + others.map(({ dataSet }) => bodyOf(dataSet)).join('');
}

function checkSize(bytes: Buffer): void {
  let size = 0;
  const sheets = unzipSync(bytes, {
    filter({ name, originalSize }) {
      checkUnpackedSize((size += originalSize));
      return name.startsWith('xl/worksheets/');
    },
  });
  // The reader fills in a sheet up to its farthest value, however empty the rest is.
  let cells = 0;
  for (const xml of Object.values(sheets)) {
    let width = 0;
    let height = 0;
    for (const [, letters = '', row] of Buffer.from(xml).toString('latin1').matchAll(FILLED_CELL)) {
      width = Math.max(
        width,
        Buffer.from(letters).reduce((column, code) => column * 26 + code - 64, 0),
      );
      height = Math.max(height, Number(row));
    }
    if ((cells += width * height) > MAX_CELLS) {
      throw badInput(
        `Its values spread over more than the limit of ${MAX_CELLS.toLocaleString('en')} cells. Clear any that lie far from the table, or split it.`,
      );
    }
  }
}

/** A familiar text column and labels tell the data from a sheet of notes or totals. */
function rankOf({ textColumn = '', labelColumn }: DataSet): number {
  return (isTextColumn(textColumn) ? 2 : 0) + (labelColumn ? 1 : 0);
}

function bodyOf({ source, examples, brokenRows }: DataSet): string {
  return source.slice([examples[0], brokenRows[0]].find((first) => first?.row === 0)?.span.start);
}

/** Much as Excel shows it. A formula has its last computed value. */
function shown(value: Row[number]): string {
  if (value instanceof Date) return value.toISOString().replace(/(?:T00:00:00)?\.\d+Z$/, '');
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  return typeof value === 'boolean' ? String(value).toUpperCase() : (value ?? '');
}
