import path from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Compared } from '../analyses/flags/comparisons';
import { describeTextGoal } from '../attack/fit';
import { PARAPHRASE } from '../attack/kinds';
import { recipeFrom } from '../attack/recipes';
import { badInput } from '../errors';
import { Language } from '../language/language';
import { ASKED_FOR, MAX_SENTENCES } from '../language/paraphrases';
import { proposalOf } from '../models/external/approval';
import { describeCalls } from '../models/external/chat';
import { openDryRun } from '../models/external/dryRun';
import { classifies, type Model } from '../models/model';
import { type Host, ModelRegistry } from '../models/registry';
import { isExternal, type ModelSource } from '../models/source';
import { mean, plural } from '../numbers';
import { sentencesOf } from '../text/passages';
import { examinerOptionsOf, resolveModel } from '../workspace/config';
import { Examiner } from '../workspace/examiner';
import { CONFIG_NAME } from '../workspace/fileNames';
import { SAMPLE_ROWS } from '../workspace/labelSample';
import { comparedFor, type CorpusOptions } from './corpora';
import { type Input, type InputOptions, readInput } from './input';
import { examined, type Job } from './job';
import { adviceOn } from './labelAdvice';
import { openInput } from './largeInput';
import { chooseModel, type ModelFlags } from './modelChoice';
import type { PrintOptions } from './printer';
import { stopAllProgress } from './progress';
import { tellOfPrompt } from './promptReports';
import { printResults } from './results';
import { countOf, heldExamples } from './selection';
import { downloadWithBar, printable, tell } from './terminal';

/** Enough rows at once to fill batches, with one query each, a dozen or hundreds. */
export const AT_ONCE = { predicting: 512, searching: 24, sampling: 3 };

/** The calls of a run are estimated from this many of its rows. */
const ESTIMATED_ROWS = 3;

export interface ModelOptions extends InputOptions, PrintOptions, ModelFlags, CorpusOptions {
  /** The results are a verdict on the user's model, so neither it nor the labels may be guessed. */
  isStrict?: boolean;
  /** The job compares rows with each other, so a large file cannot be streamed. */
  needsAllRows?: boolean;
  paraphraser?: string;
  recipe?: string;
}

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
  let input = await (options.needsAllRows ? readInput : openInput)(file, options);
  const { source, isDemonstration } = chooseModel(input, options, !options.isStrict);
  const bound = examinerOptionsOf(input.config, input.binding);
  // A mistyped name is refused before any model is downloaded.
  const recipe = recipeFrom(options.recipe, bound.recipes);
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
    const setting = () => ({
      ...{ input, registry, source },
      compared: () => comparedFor(registry, input, options, source),
    });
    const rows = countOf(input, options);
    const held = heldExamples(input, options);
    const sentencesIn = ({ text }: { text: string }) => Math.min(MAX_SENTENCES, sentencesOf(text).length);
    const sentences =
      options.recipe === PARAPHRASE && rows > 0 ? Math.round(rows * mean(held.map(sentencesIn))) : 0;
    if (sentences > 0 && settings.paraphraser?.kind === 'chat')
      tell(`Paraphrasing takes up to ${plural(sentences, 'call')} to ${settings.paraphraser.name}.`);
    const costOf = async (count: number) => {
      const unlabelled = held.slice(0, count).map((example) => ({ ...example, label: null }));
      const { model, counts } = await openDryRun(source, unlabelled);
      // A paraphraser is a model too, and a count must send it nothing.
      const without = [...(settings.without ?? []), PARAPHRASE];
      const job = await jobFor(
        await Examiner.open(model, unlabelled, { ...settings, without, language }),
        setting(),
      );
      await finished(
        Readable.from(
          examined(
            unlabelled.map((example) => ({ example, part: input })),
            job,
            signal,
          ),
        ).resume(),
      );
      const inAll = (sampled: number) =>
        Math.round((sampled * rows) / unlabelled.length) +
        sentences * ASKED_FOR +
        (job.closing?.queries ?? 0);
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
    let model = await registry.open(source, input.dataSet.examples);
    if (input.stream?.strata.hasEveryLabel === false && classifies(model)) {
      // Each of these labels, such as a measurement, has to be matched to the model's.
      input = await readInput(file, options);
      model = await registry.open(source, input.dataSet.examples);
    }
    const examiner = await Examiner.open(model, input.dataSet.examples, { ...settings, language });
    const { isMismatch } = examiner.labels;
    const notice = adviceOn(examiner.labels);
    const advice =
      notice && isMismatch
        ? `${notice} Or do without them (--no-label-column), or choose another --model.`
        : notice;
    if (advice && isMismatch && options.isStrict) throw badInput(advice);
    if (advice) tell(advice);
    const { tolerance, thresholds } = examiner.model.decision ?? {};
    if (tolerance !== undefined && !thresholds && source.settings.tolerance === undefined)
      tell(
        `${source.name} gives a number. A change of ${tolerance} counts as a flip; set another with --tolerance.`,
      );
    const textGoal = describeTextGoal(recipe, examiner.model);
    if (textGoal && !source.settings.goal && !source.settings.tolerance)
      tell(`${source.name} writes, so it flips if ${textGoal}. Change that with --goal or --tolerance.`);
    const job = await jobFor(examiner, setting());
    const dependsOn = {
      'the model': identityOf(source, model),
      [CONFIG_NAME]: bound,
      ...job.dependsOn,
    };
    await printResults(input, options, signal, { ...job, dependsOn }, source);
  };
  await withModels(signal, work, { approve: () => options.approve === true });
}

/** What is known of whether a model is still the same. How a command or an endpoint is reached may change. */
export function identityOf(source: ModelSource, { cacheKey, decision, prompted }: Model): unknown {
  if (!isExternal(source)) return [source.name, cacheKey];
  const { version, temperature, answers, body, input, labels, task, maxReplyTokens } = source.settings;
  const asked = [body, input, temperature, maxReplyTokens, prompted?.prompt.text];
  return [proposalOf(source).action, version, asked, answers, labels, task, decision];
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
