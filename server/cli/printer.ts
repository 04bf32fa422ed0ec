import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { DataSet, Example } from '../documents/dataSet';
import { defined } from '../errors';
import type { Span } from '../text/spans';
import { examinerOptionsOf } from '../workspace/config';
import { describeUnread } from '../workspace/findings';
import { referenceFor } from '../workspace/reference';
import type { Input, Origin } from './input';
import { openOutput, type Output } from './output';
import type { Overview, Report } from './reports';
import { ExitStatus, printable, tell } from './terminal';

export interface PrintOptions {
  limit?: number;
  out?: string;
  json?: boolean;
  vectors?: string;
  reference?: string;
}

/** A file, or the stretch of one that is in memory. */
export interface Part {
  dataSet: DataSet;
  document: TextDocument;
  firstLine?: number;
}

/** Writes a command's results, as JSON lines or for reading. */
export class Printer<Result extends object> {
  readonly output: Output;
  private room: number;

  constructor(
    private readonly origin: Origin,
    private readonly options: PrintOptions,
    private readonly report?: Pick<Report<Result>, 'lines'>,
    private readonly model?: { name: string; files: string[] },
  ) {
    const { file, config } = origin;
    const inputs = [
      file,
      referenceFor(origin, undefined, options.reference)?.file,
      config?.file,
      options.vectors,
      examinerOptionsOf(config, undefined).vectors,
    ];
    this.output = openOutput(options.out, [...inputs, ...(model?.files ?? [])]);
    this.room = options.limit ?? Infinity;
  }

  get isFull(): boolean {
    return this.room === 0;
  }

  /** The examples that --limit leaves room for. */
  take(part: Part): Example[] {
    const examples = firstExamples(this.origin, part, this.room);
    this.room -= examples.length;
    return examples;
  }

  linesOf(part: Part, example: Example, result: Result): string[] {
    const { row, text, fields, values, label, checks, entities, span } = example;
    const model = this.model?.name;
    const { unread } = result as { unread?: Span };
    if (unread && model)
      tell([placeOf(this.origin, part, span), describeUnread(unread, model)].filter(Boolean).join(': '));
    if (this.options.json)
      return [JSON.stringify({ row, text, fields, values, label, checks, entities, ...result, model })];
    const page = {
      colours: this.output.colours,
      place: placeOf(this.origin, part, span),
      file: this.origin.file,
    };
    return defined(this.report).lines(result, example, page);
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
    followsLines = true,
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
}

/** The first `limit` examples. The broken rows among them are reported. */
export function firstExamples(origin: Origin, part: Part, limit = Infinity): Example[] {
  const examples = part.dataSet.examples.slice(0, limit);
  const lastRow = examples.length === limit ? (examples.at(-1)?.row ?? 0) : Infinity;
  for (const { span, message } of part.dataSet.brokenRows.filter(({ row }) => row < lastRow)) {
    tell(`${placeOf(origin, part, span)}: ${message}`);
    process.exitCode = ExitStatus.badInput;
  }
  const { notices = part.dataSet.promptFile?.notices ?? [] } = part.dataSet;
  for (const { span, message } of notices) tell(`${placeOf(origin, part, span)}: ${message}`);
  return examples;
}

export async function printOverview(input: Input, options: PrintOptions, overview: Overview): Promise<void> {
  const printer = new Printer(input, options);
  try {
    await printer.writeOverview(input.dataSet, overview);
  } finally {
    printer.output.close();
  }
}

function placeOf({ file }: Origin, { document, firstLine = 0 }: Part, { start }: Span): string {
  return file === undefined ? '' : `${file}:${firstLine + document.positionAt(start).line + 1}`;
}
