import type { DataSet, Example } from '../documents/dataSet';
import { partnerOf } from '../models/model';
import type { Span } from '../text/spans';
import { examinerOptionsOf } from '../workspace/config';
import { describeUnread } from '../workspace/findings';
import { referenceFor } from '../workspace/reference';
import { csvHeader, csvLines } from './formats/csv';
import type { Input, Origin } from './input';
import type { Output } from './output';
import type { Overview, Report } from './reports';
import { type DocumentFormat, openResultFiles } from './resultFiles';
import { lineOf, placeOf, type Row, type SelectionOptions } from './selection';
import { printable, tell } from './terminal';

export interface PrintOptions extends SelectionOptions, Partial<Record<DocumentFormat, string>> {
  out?: string;
  json?: boolean;
  vectors?: string;
  reference?: string;
  baseline?: string;
  resume?: boolean;
  /** The command's name, if it can be resumed. */
  command?: string;
}

/** What a JSON line says of its row. */
export function factsOf({ row, text, fields, values, label, checks }: Partial<Example>) {
  return { row, text, fields, values, label, checks };
}

/** Writes a command's results: as JSON lines or for reading, and as CSV. */
export class Printer<Result extends object> {
  /** The files that nothing else may be written to. */
  readonly reserved: (string | undefined)[];
  readonly documents: Partial<Record<DocumentFormat, Output>>;
  readonly close: () => void;
  private readonly output: Output;

  constructor(
    private readonly origin: Origin,
    private readonly options: PrintOptions,
    private readonly report?: Omit<Report<Result>, 'newSummary'>,
    private readonly model?: { name: string; files: string[] },
    keptBytes?: number,
  ) {
    const { file, config } = origin;
    this.reserved = [
      file,
      referenceFor(origin, undefined, options.reference)?.file,
      config?.file,
      options.vectors,
      options.baseline,
      examinerOptionsOf(config, undefined).vectors,
      ...(model?.files ?? []),
    ];
    const files = openResultFiles(options, this.reserved, keptBytes);
    this.output = files.output;
    this.documents = files.documents;
    this.close = files.close;
  }

  async begin({ pair }: DataSet): Promise<void> {
    const own = ['row', 'line', 'text', ...(pair ? ['pairedWith'] : []), 'label'];
    const { columns = [], isWhole } = this.report?.table ?? {};
    await this.documents.csv?.write(isWhole ? csvLines([columns]) : csvHeader([...own, ...columns]));
  }

  /** `isWritten`: the main output has it from an earlier run. */
  async print(row: Row, result: Result, isWritten = false): Promise<void> {
    const { example, part } = row;
    if (!isWritten) await this.output.write(this.linesOf(row, result));
    if (!this.documents.csv) return;
    const partner = partnerOf(example)?.text ?? [];
    const own = [example.row, lineOf(part, example.span), example.text, partner, example.label].flat();
    const { table } = this.report ?? {};
    const rows = table?.rowsOf(result, example) ?? [];
    await this.documents.csv.write(csvLines(table?.isWhole ? rows : rows.map((cells) => [...own, ...cells])));
  }

  /** The same for many rows, in one write. */
  async printAll(rows: Row[], result: Result): Promise<void> {
    await this.output.write(rows.flatMap((row) => this.linesOf(row, result)));
  }

  jsonOf(example: Example, result: Result): string {
    return JSON.stringify({
      ...factsOf(example),
      entities: example.entities,
      ...result,
      model: this.model?.name,
    });
  }

  async writeOverview(dataSet: DataSet, { records, lines, summary }: Overview): Promise<void> {
    const { output, model } = this;
    const shown = this.options.json
      ? records.map((record) => JSON.stringify({ ...record, model: model?.name }))
      : lines(output.colours);
    await output.write(shown);
    if (summary !== undefined) await this.summarise(dataSet, summary, shown.length > 0);
  }

  async summarise(
    { textColumn = '', labelColumn, fields, pair, examples }: DataSet,
    summary: string,
    followsLines = !this.isQuiet,
  ): Promise<void> {
    if (this.options.json) return;
    const quoted = (columns: string | string[]) => `"${[columns].flat().join('", "')}"`;
    const partner = pair ? `, paired with ${quoted(pair.filter((column) => column !== textColumn))}` : '';
    const labels =
      labelColumn === undefined
        ? examples.some(({ checks }) => checks?.length)
          ? 'judged by its checks'
          : 'no labels'
        : `labels from ${quoted(labelColumn)}`;
    const facts = [
      this.model && `Model: ${this.model.name}.`,
      this.origin.file && (pair ?? !fields) && `Text from ${quoted(textColumn)}${partner}, ${labels}.`,
    ].filter(Boolean);
    await this.output.write([
      ...(followsLines ? [''] : []),
      summary,
      ...(facts.length > 0 ? [printable(facts.join(' '))] : []),
    ]);
  }

  /** What the user must see, wherever the results go. */
  async announce(lines: string[]): Promise<void> {
    const { json, out } = this.options;
    if (!json) await this.output.write(lines.map(printable));
    if (json === true || out !== undefined) lines.forEach(tell);
  }

  /** The CSV has every row, so the terminal needs only the summary. */
  private get isQuiet(): boolean {
    return this.options.csv !== undefined && this.options.out === undefined;
  }

  private linesOf({ example, part }: Row, result: Result): string[] {
    if (!this.report) return [];
    const { file } = this.origin;
    const place = () => placeOf(this.origin, part, example.span);
    const { unread } = result as { unread?: Span };
    if (unread && this.model)
      tell([place(), describeUnread(unread, this.model.name)].filter(Boolean).join(': '));
    if (this.options.json) return [this.jsonOf(example, result)];
    return this.isQuiet
      ? []
      : this.report.lines(result, example, { colours: this.output.colours, place: place(), file });
  }
}

export async function printOverview(input: Input, options: PrintOptions, overview: Overview): Promise<void> {
  const printer = new Printer(input, options);
  try {
    await printer.writeOverview(input.dataSet, overview);
  } finally {
    printer.close();
  }
}
