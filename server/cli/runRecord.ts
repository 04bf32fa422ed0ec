import { createReadStream, lstatSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import split from 'split2';
import { z } from 'zod/mini';
import type { Example } from '../documents/dataSet';
import { badInput } from '../errors';
import { hashOf } from '../installation';
import { validated } from '../json';
import { plural } from '../numbers';
import { formatVersion } from '../workspace/projectFile';
import { type Output, openOutput } from './output';
import { factsOf, type PrintOptions } from './printer';
import type { Selection } from './selection';

const RUN_VERSION = 1;

const headerSchema = z.object({
  version: formatVersion(RUN_VERSION),
  command: z.string(),
  options: z.record(z.string(), z.unknown()),
  dependsOn: z.record(z.string(), z.string()),
});
type Header = z.infer<typeof headerSchema>;

/** These change no row's result, or are compared in another way. The model's may hold a key. */
const FREE_OPTIONS = new Set(
  `command isStrict needsAllRows resume out csv sarif junit limit cache threads approve model header maxQueries
   baseline update failOn maxFindings maxRate maxSkipped`.split(/\s+/),
);

/**
 * What lets a run go on after it was cut off. `OUT.run` starts with how the run was made. The rows' results
 * are JSON lines: those of the output if it is JSON, and otherwise the rest of `OUT.run`.
 */
export class RunRecord {
  /** How many rows' results were recovered. */
  recovered = 0;
  private readonly file: string;
  private readonly resultsFile: string;
  /** Where the recovered results lie in `resultsFile`. */
  private bytes = { start: 0, end: 0 };
  private output?: Output;

  private constructor(
    private readonly target: string,
    readonly isInOutput: boolean,
    private readonly header: Header,
  ) {
    this.file = `${target}.run`;
    this.resultsFile = isInOutput ? target : this.file;
  }

  /** Nothing if the run writes no ordinary file, or its command cannot be resumed. */
  static of(options: PrintOptions, printsRows: boolean, dependsOn: Record<string, unknown> = {}) {
    const { command, out, json } = options;
    const target = out ?? options.csv ?? options.sarif ?? options.junit;
    if (command === undefined || target === undefined || statusOf(target)?.isFile() === false)
      return undefined;
    const header = {
      version: RUN_VERSION,
      command,
      options: Object.fromEntries(Object.entries(options).filter(([name]) => !FREE_OPTIONS.has(name))),
      dependsOn: Object.fromEntries(
        Object.entries(dependsOn).map(([name, value]) => [name, hashOf([value])]),
      ),
    };
    const isInOutput = printsRows && out !== undefined && json === true;
    return new RunRecord(target, isInOutput, JSON.parse(JSON.stringify(header)) as Header);
  }

  /** How much of the command's own output is to be kept. */
  get keptBytes(): number {
    return this.isInOutput ? this.bytes.end : 0;
  }

  /** Finds the results that are whole, and checks that they are of this run and these rows. It changes nothing. */
  async recover(selection: Selection, model?: string): Promise<void> {
    const refuse = (why: string) =>
      badInput(`${this.target} cannot be resumed: ${why}. To start again, leave out --resume.`);
    const lines = wholeLines(this.file);
    const first = (await lines.next()).value;
    await lines.return(undefined);
    if (!statusOf(this.target)?.size && (this.isInOutput || !first)) return;
    if (!first) throw refuse(`it is finished, or ${this.file} is missing`);
    const header = validated(headerSchema, first.value, (fault) => `${this.file} cannot be used (${fault}).`);
    const difference = differenceOf(header, this.header);
    if (difference) throw refuse(difference);

    const start = this.isInOutput ? 0 : first.end;
    this.bytes = { start, end: start };
    const rows = selection.rows(true);
    for await (const { value, end } of wholeLines(this.resultsFile, start)) {
      // What follows the rows is worked out again.
      if (value.row === undefined) break;
      // Another command, or a shell, may have written the output since, and left the header beside it.
      if (value.model !== model) throw refuse(`its results are not those of ${model ?? 'this command'}`);
      const row = (await rows.next()).value;
      if (!row) throw refuse(`it has more than the ${plural(selection.count, 'row')} of this run`);
      const facts = factsOf(row.example);
      if (JSON.stringify(facts) !== JSON.stringify(factsOf(value)))
        throw refuse(`the input has changed since, at row ${row.example.row}`);
      this.recovered++;
      this.bytes.end = end;
    }
    await rows.return(undefined);
  }

  async *recoveredResults(): AsyncGenerator<object> {
    let left = this.recovered;
    if (left === 0) return;
    for await (const { value } of wholeLines(this.resultsFile, this.bytes.start)) {
      yield value;
      if (--left === 0) return;
    }
  }

  /** After the command's own files are open, so that an old output is never left beside a new header. */
  async begin(inputs: (string | undefined)[]): Promise<void> {
    const isResumed = this.recovered > 0;
    if (isResumed && this.isInOutput) return;
    this.output = openOutput(this.file, inputs, { keptBytes: isResumed ? this.bytes.end : 0 });
    if (!isResumed) await this.output.write([JSON.stringify(this.header)]);
  }

  async save(line: () => string): Promise<void> {
    if (!this.isInOutput) await this.output?.write([line()]);
  }

  close(isFinished: boolean): void {
    this.output?.close();
    if (isFinished && !this.isInOutput) rmSync(this.file, { force: true });
  }
}

function differenceOf(before: Header, now: Header): string | undefined {
  if (before.command !== now.command) return `it was made by "flipword ${before.command}"`;
  const changedIn = (part: 'options' | 'dependsOn') =>
    Object.keys({ ...before[part], ...now[part] }).find(
      (name) => !isDeepStrictEqual(before[part][name], now[part][name]),
    );
  const option = changedIn('options');
  const other = changedIn('dependsOn');
  if (option === undefined) return other && `${other} has changed since`;
  const flag = `--${option.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const value = before.options[option];
  if (value === undefined) return `it was made without ${flag}`;
  if (typeof value !== 'boolean') return `it was made with ${flag} ${JSON.stringify(value)}`;
  const isNegated = !value || now.options[option] === false;
  return `it was made ${value === isNegated ? 'without' : 'with'} ${isNegated ? `--no-${flag.slice(2)}` : flag}`;
}

function statusOf(file: string) {
  return lstatSync(file, { throwIfNoEntry: false });
}

/** The objects up to the first line that a crash or a full disk spoilt, each with the offset past its line. */
async function* wholeLines(
  file: string,
  start = 0,
): AsyncGenerator<{ value: Partial<Example> & { model?: string }; end: number }, undefined> {
  const size = statusOf(file)?.size ?? 0;
  if (size === 0) return;
  const bytes = createReadStream(file, { start });
  const lines = bytes.pipe(split('\n'));
  bytes.on('error', lines.destroy.bind(lines));
  let end = start;
  try {
    for await (const line of lines as AsyncIterable<string>) {
      end += Buffer.byteLength(line) + 1;
      const value = end <= size && objectIn(line);
      if (!value) return;
      yield { value, end };
    }
  } finally {
    bytes.destroy();
  }
}

function objectIn(line: string): object | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as object) : undefined;
  } catch {
    return undefined;
  }
}
