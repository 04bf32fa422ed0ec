// Which rows of its input a command works on, and where they are.
import type { Range } from 'vscode-languageserver-textdocument';
import type { Example } from '../documents/dataSet';
import { Sampler, stratified } from '../documents/sample';
import type { Span } from '../text/spans';
import type { Input, Origin, Part } from './input';
import { ExitStatus, tell } from './terminal';

export interface SelectionOptions {
  limit?: number;
  sample?: number;
  seed?: number;
}

export interface Row {
  example: Example;
  part: Part;
}

export class Selection {
  /** How many broken rows have been reported. */
  broken = 0;

  private constructor(
    private readonly input: Input,
    readonly count: number,
    private readonly limit = Infinity,
    private readonly drawn?: ReadonlySet<number>,
  ) {}

  static async of(input: Input, options: SelectionOptions): Promise<Selection> {
    const { limit, sample, seed = 0 } = options;
    const drawn = sample === undefined ? undefined : new Set(await sampleOf(input, sample, seed));
    return new Selection(input, countOf(input, options), limit, drawn);
  }

  /** Unless `isQuiet`, the broken rows among them are reported as they are passed. */
  async *rows(isQuiet = false): AsyncGenerator<Row, undefined> {
    let room = this.limit;
    for await (const part of this.input.stream?.parts() ?? [this.input]) {
      const examples = part.dataSet.examples.slice(0, room);
      if (!isQuiet) this.broken += tellOfFaults(this.input, part, room);
      for (const example of examples) if (this.drawn?.has(example.row) ?? true) yield { example, part };
      if ((room -= examples.length) === 0) return;
    }
  }
}

export function countOf({ stream, dataSet }: Input, { limit, sample }: SelectionOptions = {}): number {
  return Math.min(stream?.strata.rows ?? dataSet.examples.length, limit ?? sample ?? Infinity);
}

/** The chosen rows among those that are in memory. */
export function heldExamples({ dataSet }: Input, { limit, sample, seed }: SelectionOptions): Example[] {
  return sample === undefined ? dataSet.examples.slice(0, limit) : stratified(dataSet.examples, sample, seed);
}

async function sampleOf(input: Input, sample: number, seed: number): Promise<number[]> {
  if (!input.stream) return heldExamples(input, { sample, seed }).map(({ row }) => row);
  const sampler = new Sampler<number>(input.stream.strata, sample, seed);
  for await (const { dataSet } of input.stream.parts())
    for (const example of dataSet.examples) sampler.offer(example, () => example.row);
  return sampler.drawn();
}

/** The first `limit` examples. The broken rows among them are reported. */
export function firstExamples(origin: Origin, part: Part, limit = Infinity): Example[] {
  tellOfFaults(origin, part, limit);
  return part.dataSet.examples.slice(0, limit);
}

/** Gives how many broken rows come before the end of the first `limit` examples. */
export function tellOfFaults(origin: Origin, part: Part, limit: number): number {
  const { examples, brokenRows, promptFile, notices = promptFile?.notices ?? [] } = part.dataSet;
  const broken = brokenRows.filter(({ row }) => row < (examples[limit - 1]?.row ?? Infinity));
  if (broken.length > 0) process.exitCode = ExitStatus.badInput;
  for (const { span, message } of [...broken, ...notices]) tell(`${placeOf(origin, part, span)}: ${message}`);
  return broken.length;
}

/** In the whole file. */
export function rangeIn({ document, firstLine = 0 }: Part, { start, end }: Span): Range {
  const positionAt = (offset: number) => {
    const { line, character } = document.positionAt(offset);
    return { line: firstLine + line, character };
  };
  return { start: positionAt(start), end: positionAt(end) };
}

/** From 1. */
export function lineOf(part: Part, span: Span): number {
  return rangeIn(part, span).start.line + 1;
}

export function placeOf({ file }: Origin, part: Part, span: Span): string {
  return file === undefined ? '' : `${file}:${lineOf(part, span)}`;
}
