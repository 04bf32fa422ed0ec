import path from 'node:path';
import { pMapIterable } from 'p-map';
import type { Example } from '../documents/dataSet';
import { Language } from '../language/language';
import { Priority, type Scheduling } from '../models/model';
import { ModelRegistry } from '../models/registry';
import type { Span } from '../text/spans';
import { examinerOptionsOf } from '../workspace/config';
import { Examiner } from '../workspace/examiner';
import { describeUnread } from '../workspace/findings';
import { chooseModel, type Input, type InputOptions, readInput } from './input';
import { openOutput } from './output';
import type { Report } from './reports';
import { downloadWithBar, printable, tell } from './terminal';

export const ExitStatus = { done: 0, badInput: 2, failure: 3, interrupted: 130 } as const;

export interface CommonOptions extends InputOptions {
  limit?: number;
  out?: string;
  json?: boolean;
  vectors?: string;
}

export interface ModelOptions extends CommonOptions {
  model?: string;
  cache: boolean;
}

/** What a command does with each example. */
export interface Job<Result> {
  report: Report<Result>;
  /** Rows in progress at once. Their queries share batches. */
  concurrency: number;
  examine(example: Example, scheduling: Scheduling): Promise<Result>;
}

/** Reads the input, opens its model, and prints what `jobFor` makes of each example. */
export async function runOnModel<Result extends object>(
  file: string | undefined,
  options: ModelOptions & { mayDemonstrate: boolean },
  signal: AbortSignal,
  jobFor: (examiner: Examiner, input: Input) => Job<Result>,
): Promise<void> {
  const input = readInput(file, options);
  const { source, isDemonstration } = chooseModel(input, options.model, options.mayDemonstrate);
  await withModels(signal, async (registry, language) => {
    if (isDemonstration) tell(`Using the demonstration model, ${source.name}. Choose yours with --model.`);
    const model = await registry.open(source);
    const settings = examinerOptionsOf(input.config, input.binding);
    const vectors = options.vectors === undefined ? settings.vectors : path.resolve(options.vectors);
    const examiner = new Examiner(model, input.dataSet.examples, {
      ...settings,
      vectors,
      language,
      cache: options.cache,
    });
    if (examiner.labels.notice) tell(examiner.labels.notice);
    await printResults(input, options, signal, jobFor(examiner, input), model.name);
  });
}

export async function withModels(
  signal: AbortSignal,
  work: (registry: ModelRegistry, language: Language) => Promise<void>,
): Promise<void> {
  const registry = new ModelRegistry({ download: downloadWithBar(signal), warn: tell });
  try {
    await work(registry, new Language(registry, tell));
  } finally {
    registry.close();
  }
}

export async function printResults<Result extends object>(
  { file, dataSet, document, config }: Input,
  { limit = Infinity, out, json, vectors }: CommonOptions,
  signal: AbortSignal,
  job: Job<Result>,
  model?: string,
): Promise<void> {
  const placeOf = ({ start }: Span) =>
    file === undefined ? '' : `${file}:${document.positionAt(start).line + 1}`;
  const examples = dataSet.examples.slice(0, limit);
  const lastRow = examples.length < limit ? Infinity : (examples.at(-1)?.row ?? 0);
  for (const { span, message } of dataSet.brokenRows.filter(({ row }) => row < lastRow)) {
    tell(`${placeOf(span)}: ${message}`);
    process.exitCode = ExitStatus.badInput;
  }

  // The first row goes ahead alone, so that the user soon sees something; the rest keep their order.
  const examine = async (example: Example, index: number) => {
    const priority = index === 0 ? Priority.cursor : Priority.background + index;
    return { example, result: await job.examine(example, { priority, signal }) };
  };
  const output = openOutput(out, [file, config?.file, vectors, examinerOptionsOf(config, undefined).vectors]);
  const results: Result[] = [];
  try {
    for await (const { example, result } of pMapIterable(examples, examine, {
      concurrency: job.concurrency,
    })) {
      signal.throwIfAborted();
      const { row, text, fields, label } = example;
      const place = placeOf(example.span);
      if (json) {
        output.write(JSON.stringify({ row, text, fields, label, ...result, model }));
      } else {
        for (const line of job.report.lines(result, example, { colours: output.colours, place, file }))
          output.write(line);
        results.push(result);
      }
      const { unread } = result as { unread?: Span };
      if (unread && model) tell(`${place && `${place}: `}${describeUnread(unread, model)}`);
    }
    if (results.length > 0)
      output.write(`\n${closingLines(file, dataSet, job.report.summary(results), model)}`);
  } finally {
    output.close();
  }
}

function closingLines(
  file: string | undefined,
  { textColumn, labelColumn, fields }: Input['dataSet'],
  summary: string,
  model?: string,
) {
  const labels = labelColumn === undefined ? 'no labels' : `labels from "${labelColumn}"`;
  const facts = [
    model && `Model: ${model}.`,
    file && !fields && `Text from "${textColumn ?? ''}", ${labels}.`,
  ];
  return [summary, printable(facts.filter(Boolean).join(' '))].join('\n').trim();
}
