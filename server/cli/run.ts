import path from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { pMapIterable } from 'p-map';
import type { Compared } from '../analyses/flags/comparisons';
import { PARAPHRASE } from '../attack/kinds';
import type { Example } from '../documents/dataSet';
import { badInput, defined } from '../errors';
import { Language } from '../language/language';
import { ASKED_FOR, MAX_SENTENCES } from '../language/paraphrases';
import { describeCalls } from '../models/external/chat';
import { openDryRun } from '../models/external/dryRun';
import { Priority, type Scheduling } from '../models/model';
import { type Host, ModelRegistry } from '../models/registry';
import { filesOf, isExternal, type ModelSource } from '../models/source';
import { textGoalOf } from '../models/tasks/textGoals';
import { plural, sum } from '../numbers';
import { sentencesOf } from '../text/passages';
import { examinerOptionsOf, resolveModel } from '../workspace/config';
import { Examiner } from '../workspace/examiner';
import { describeMap, type LabelMap } from '../workspace/labelCheck';
import { SAMPLE_ROWS } from '../workspace/labelSample';
import { comparedFor, type CorpusOptions } from './corpora';
import { type Input, type InputOptions, readInput } from './input';
import { chooseModel, type ModelFlags } from './modelChoice';
import { Printer, type PrintOptions } from './printer';
import { stopAllProgress } from './progress';
import { tellOfPrompt } from './promptReports';
import type { Overview, Report } from './reports';
import { downloadWithBar, printable, tell } from './terminal';

/** Enough rows at once to fill batches, with one query each, a dozen or hundreds. */
export const AT_ONCE = { predicting: 512, searching: 24, sampling: 3 };

/** The calls of a run are estimated from this many of its rows. */
const ESTIMATED_ROWS = 3;

export interface ModelOptions extends InputOptions, PrintOptions, ModelFlags, CorpusOptions {
  /** The results are a verdict on the user's model, so neither it nor the labels may be guessed. */
  isStrict?: boolean;
  paraphraser?: string;
  recipe?: string;
}

/** Each result is shown as it comes, or only what follows from all of them. */
type Showing<Result> =
  | { report: Report<Result>; conclude?: undefined }
  | { report?: undefined; conclude?: (results: Result[]) => Promise<Overview> };

/** What is worked out after the rows, and the most queries that it takes. */
interface Closing {
  closing?: { queries: number; overview(examples: Example[]): Promise<Overview> };
}

/** What a command does with each example: one at a time, or with all of them, giving the results in their order. */
export type Job<Result> = Showing<Result> &
  Closing &
  (
    | {
        /** Rows in progress at once. Their queries share batches. */
        concurrency: number;
        examine(example: Example, scheduling: Scheduling): Promise<Result>;
      }
    | { examineAll(examples: Example[], scheduling: Scheduling): AsyncIterable<Result> }
  );

export interface Setting {
  input: Input;
  registry: ModelRegistry;
  source: ModelSource;
  /** Reads the reference. */
  compared: () => Promise<Compared>;
}

/** Reads the input, opens its model, and prints what `jobFor` makes of each example. */
export async function runOnModel<Result extends object>(
  file: string | undefined,
  options: ModelOptions,
  signal: AbortSignal,
  jobFor: (examiner: Examiner, setting: Setting) => Job<Result> | Promise<Job<Result>>,
): Promise<void> {
  const input = await readInput(file, options);
  const { examples } = input.dataSet;
  const { source, isDemonstration } = chooseModel(input, options, !options.isStrict);
  const bound = examinerOptionsOf(input.config, input.binding);
  const settings = {
    ...bound,
    labels: options.labelMap ?? bound.labels,
    vectors: options.vectors === undefined ? bound.vectors : path.resolve(options.vectors),
    paraphraser:
      options.paraphraser === undefined
        ? bound.paraphraser
        : resolveModel(input.config, options.paraphraser, '.'),
    cache: options.cache,
  };

  const work = async (registry: ModelRegistry, language: Language) => {
    const setting = {
      input,
      registry,
      source,
      compared: () => comparedFor(registry, input, options, source),
    };
    const rows = Math.min(examples.length, options.limit ?? Infinity);
    const sentences =
      options.recipe === PARAPHRASE
        ? sum(examples.slice(0, rows).map(({ text }) => Math.min(MAX_SENTENCES, sentencesOf(text).length)))
        : 0;
    if (sentences > 0 && settings.paraphraser?.kind === 'chat')
      tell(`Paraphrasing takes up to ${plural(sentences, 'call')} to ${settings.paraphraser.name}.`);
    const costOf = async (count: number) => {
      const unlabelled = examples.slice(0, count).map((example) => ({ ...example, label: null }));
      const { model, counts } = await openDryRun(source, unlabelled);
      // A paraphraser is a model too, and a count must send it nothing.
      const without = [...(settings.without ?? []), PARAPHRASE];
      const job = await jobFor(
        await Examiner.open(model, unlabelled, { ...settings, without, language }),
        setting,
      );
      await finished(Readable.from(examined(unlabelled, job, signal)).resume());
      const inAll = (sampled: number) =>
        Math.round((sampled * rows) / count) + sentences * ASKED_FOR + (job.closing?.queries ?? 0);
      return { queries: inAll(counts.queries), requests: inAll(counts.requests) };
    };
    if (options.dryRun) {
      const counts = await costOf(rows);
      process.stdout.write(
        `${options.json ? JSON.stringify({ rows, ...counts }) : describeDryRun(source, rows, counts)}\n`,
      );
      return;
    }
    if (isDemonstration) tellOfDemonstration(source);
    if (source.prompt) tellOfPrompt(source.prompt, source, input);
    if (source.kind === 'chat')
      tell(describeCalls(source, (await costOf(Math.min(rows, ESTIMATED_ROWS))).queries));
    const examiner = await Examiner.open(await registry.open(source, examples), examples, {
      ...settings,
      language,
    });
    const { notice, isMismatch } = examiner.labels;
    const advice = notice && `${notice} ${choicesFor(examiner.labels)}`;
    if (advice && isMismatch && options.isStrict) throw badInput(advice);
    if (advice) tell(advice);
    const { tolerance, thresholds } = examiner.model.decision ?? {};
    if (tolerance !== undefined && !thresholds && source.settings.tolerance === undefined)
      tell(
        `${source.name} gives a number. A change of ${tolerance} counts as a flip; set another with --tolerance.`,
      );
    if (examiner.model.task === 'text' && !source.settings.goal && !source.settings.tolerance)
      tell(
        `${source.name} writes, so it flips if ${textGoalOf().summary}. Change that with --goal or --tolerance.`,
      );
    await printResults(input, options, signal, await jobFor(examiner, setting), source);
  };
  await withModels(signal, work, { approve: () => options.approve === true });
}

export function tellOfDemonstration({ name }: ModelSource): void {
  tell(`Using the demonstration model, ${name}. Choose yours with --model.`);
}

export async function withModels(
  signal: AbortSignal,
  work: (registry: ModelRegistry, language: Language) => Promise<void>,
  host: Host = {},
): Promise<void> {
  const registry = new ModelRegistry({ download: downloadWithBar(signal), warn: tell, ...host });
  try {
    await work(registry, new Language(registry, tell));
  } finally {
    stopAllProgress();
    registry.close();
  }
}

export async function printResults<Result extends object>(
  input: Input,
  options: PrintOptions,
  signal: AbortSignal,
  job: Job<Result>,
  source?: ModelSource,
): Promise<void> {
  const printer = new Printer(
    input,
    options,
    job.report,
    source && { name: source.name, files: filesOf(source) },
  );
  const results: Result[] = [];
  try {
    const examples = printer.take(input);
    for await (const { example, result } of examined(examples, job, signal)) {
      signal.throwIfAborted();
      if (job.report) await printer.output.write(printer.linesOf(input, example, result));
      if (!job.report || !options.json) results.push(result);
    }
    if (job.closing) await printer.writeOverview(input.dataSet, await job.closing.overview(examples));
    if (job.conclude) await printer.writeOverview(input.dataSet, await job.conclude(results));
    else if (job.report && results.length > 0)
      await printer.summarise(input.dataSet, job.report.summary(results));
  } finally {
    printer.output.close();
  }
}

/** The first row goes ahead alone, so that the user soon sees something; the rest keep their order. */
async function* examined<Result>(examples: Example[], job: Job<Result>, signal: AbortSignal) {
  if ('examineAll' in job) {
    let index = 0;
    for await (const result of job.examineAll(examples, { priority: Priority.background, signal }))
      yield { example: defined(examples[index++]), result };
    return;
  }
  const examine = async (example: Example, index: number) => {
    const priority = index === 0 ? Priority.cursor : Priority.background + index;
    return { example, result: await job.examine(example, { priority, signal }) };
  };
  yield* pMapIterable(examples, examine, { concurrency: job.concurrency });
}

function choicesFor({ choices, isMismatch }: LabelMap): string {
  const flag = (map: Record<string, string>) => `--label-map "${describeMap(map)}"`;
  const { suggested, doubted } = choices ?? {};
  const advice = [
    suggested
      ? `Its answers point to ${flag(suggested)}.`
      : 'Map them with --label-map, or "labels" in flipword.json.',
    doubted && `If they were right as they are, say so with ${flag(doubted)}.`,
    isMismatch && 'Or do without them (--no-label-column), or choose another --model.',
  ];
  return advice.filter(Boolean).join(' ');
}

function describeDryRun(
  source: ModelSource,
  rows: number,
  { queries, requests }: { queries: number; requests: number },
): string {
  const batched = isExternal(source) ? ` in ${plural(requests, 'request')}` : '';
  return (
    `Nothing was sent. ${plural(rows, 'row')} would cost ${printable(source.name)} up to about ${plural(queries, 'query', 'queries')}${batched}. ` +
    `A search stops sooner once it has a flip, and checking the labels may add ${SAMPLE_ROWS}.`
  );
}
