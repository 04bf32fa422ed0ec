import { chunked, memoised } from '../collections';
import { badInput, defined } from '../errors';
import { hashOf } from '../installation';
import { logSumExp } from '../numbers';
import { searchPrecision } from '../runtime/calibration';
import type { Checkpoint } from '../runtime/checkpoint/checkpoint';
import { type DecodingRules, readDecodingRules } from '../runtime/checkpoint/decodingRules';
import { type InputGradient, repliesFitReversePass, type ReplyGradientQuery } from '../runtime/gradients';
import type { Precision } from '../runtime/graph/layers';
import { slotsFor } from '../runtime/graph/packing';
import type { InferenceProcess } from '../runtime/inferenceProcess';
import { ChatTokenizer } from '../runtime/tokenizer/chatTokenizer';
import { sharedLength, type WeighQuery, type WriteQuery, type Written } from '../runtime/writings';
import { BatchQueue, type Job } from './queue';
import { wordSearch } from './wordsAlong';
import type { Conversation, Writer, WritingOptions } from './writer';

const USUAL_REPLY_TOKENS = 128;
/** Each pass reads all of the decoder's weights, however few its tokens, so a batch is larger than an encoder's. */
const BATCH_TOKENS = 320;
/** However much of a prompt is shared, it counts this much, which bounds the texts in a batch. */
const LEAST_JOB_TOKENS = 10;
/** How many of the latest prompts a new one is compared with, to guess how much of it is already read. */
const COMPARED_PROMPTS = 8;

const PROBE_QUESTION = 'Is this text positive or negative?';
const PROBE_CHOICES = ['positive', 'negative'];
/** A decoder remembers what it has read, so no sentence is used in two runs. */
const PROBES_A_RUN = 3;

type Request = { precision: Precision } & (WeighQuery | WriteQuery | ReplyGradientQuery);

/**
 * A generative checkpoint on this machine. What `weigh` gives are log-probabilities among the choices alone.
 * Prompts that start alike share the work on that start, in one call or in many.
 */
export async function openLocalWriter(
  checkpoint: Checkpoint,
  inference: InferenceProcess,
): Promise<Required<Omit<Writer, 'isRandom'>>> {
  const { name } = checkpoint;
  const config = defined(checkpoint.config.writer);
  const hasEncoder = !!config.encoder;
  inference.warmUp();
  const tokenizer = new ChatTokenizer(checkpoint);
  const rules = readDecodingRules(checkpoint);
  const weighQueries = weighQueryMaker(checkpoint, tokenizer, rules);

  const fastPrecision = await searchPrecision(checkpoint, {
    runsOf: (sentences) => chunked(sentences, PROBES_A_RUN),
    async logitsOf(precision, sentences) {
      const asked = sentences.map((text): Conversation => [
        { role: 'user', content: `${PROBE_QUESTION}\n${text}` },
      ]);
      const queries = (await weighQueries(asked, '', PROBE_CHOICES)).filter((query) => !!query);
      const weights = queries.length > 0 ? await inference.weigh(checkpoint, precision, queries) : [];
      // A margin holds the errors of two logits.
      return weights.map(([first = 0, second = 0]) => (first - second) / 2);
    },
  });

  // One queue serves all kinds of work, so that their priorities hold between them. A batch is of one kind.
  const queue = new BatchQueue<Request, number[] | Written | InputGradient>(
    async (requests) => {
      const first = defined(requests[0]);
      if ('seed' in first) return [await inference.replyGradient(checkpoint, first)];
      const { precision } = first;
      const toWeigh = requests.filter((request) => 'choices' in request);
      const toWrite = requests.filter((request) => 'maxTokens' in request);
      return toWeigh.length > 0
        ? inference.weigh(checkpoint, precision, toWeigh)
        : inference.write(checkpoint, precision, toWrite, rules);
    },
    (output) =>
      200 +
      ('vectors' in output ? output.vectors.byteLength : 8 * ('ids' in output ? output.ids : output).length),
    { lanes: inference.lanes, batchTokens: BATCH_TOKENS },
  );
  const latest: number[][] = [];
  const jobOf = (query: WeighQuery | WriteQuery, precision: Precision): Job<Request> => {
    const { prompt } = query;
    const shared = hasEncoder ? 0 : Math.max(0, ...latest.map((other) => sharedLength(prompt, other)));
    latest.splice(0, latest.push(prompt) - COMPARED_PROMPTS);
    const isWeighed = 'choices' in query;
    // Where the decoder does most of the work, a full batch matters more than an even one.
    const size =
      hasEncoder && isWeighed ? slotsFor(prompt.length) : Math.ceil(Math.log2(slotsFor(prompt.length)) / 2);
    return {
      input: { ...query, precision },
      key: `${precision} ${JSON.stringify(query)}`,
      group: `${precision} ${isWeighed ? 'weigh' : 'write'} ${size}`,
      tokens: Math.max(prompt.length - shared, LEAST_JOB_TOKENS),
    };
  };
  /** An output for each query that is there. */
  const run = async (
    queries: (WeighQuery | WriteQuery | undefined)[],
    { approximate, priority, signal }: WritingOptions,
  ) => {
    const precision = approximate ? fastPrecision : 'fp32';
    const jobs = queries.flatMap((query) => (query ? jobOf(query, precision) : []));
    const outputs = await queue.run(jobs, { priority, signal });
    let next = 0;
    return queries.map((query) => query && outputs[next++]);
  };

  return {
    name,
    cacheKey: hashOf([checkpoint.fingerprint, fastPrecision]),
    deterministic: true,
    searchPrecision: fastPrecision,
    gradients: {
      wordsAlong: wordSearch(checkpoint, inference),
      async readingOf(text, around, { lead, choices, seed }, { priority, signal }) {
        const [query] = await weighQueries([around(text)], lead, choices);
        const spans =
          query && repliesFitReversePass(config, query) && (await tokenizer.placesOf(text, around));
        if (!spans) return undefined;
        return {
          ids: query.prompt,
          spans,
          async run(scales) {
            const input = { ...query, precision: 'fp32' as const, seed, scales };
            const key = JSON.stringify(input);
            // Each is a batch of its own.
            const job = { input, key, group: key, tokens: query.prompt.length };
            return (await queue.run([job], { priority, signal }))[0] as InputGradient;
          },
        };
      },
    },
    async write(conversations, options) {
      const { maxTokens = USUAL_REPLY_TOKENS } = options;
      if (!Number.isInteger(maxTokens) || maxTokens < 1)
        throw badInput(`A reply cannot be limited to ${maxTokens} tokens. Choose a whole number from 1.`);
      const prompts = await Promise.all(conversations.map((messages) => tokenizer.promptOf(messages)));
      const queries = prompts.map((prompt) =>
        'ids' in prompt ? { prompt: prompt.ids, maxTokens } : undefined,
      );
      const outputs = await run(queries, options);
      return Promise.all(
        prompts.map(async (prompt, index) => {
          if ('fault' in prompt) return { text: '', fault: prompt.fault };
          const { ids, isCut } = outputs[index] as Written;
          return { text: await tokenizer.textOf(ids), ...(isCut && { isCut }) };
        }),
      );
    },
    async weigh(conversations, lead, choices, options) {
      if (choices.length === 0) return conversations.map(() => []);
      const outputs = (await run(await weighQueries(conversations, lead, choices), options)) as (
        number[] | undefined
      )[];
      return outputs.map((weights) => {
        const total = logSumExp(weights ?? []);
        return weights?.map((weight) => weight - total);
      });
    },
  };
}

/** A conversation that the model cannot read, with its longest choice, gets no query. */
function weighQueryMaker({ name, config }: Checkpoint, tokenizer: ChatTokenizer, rules: DecodingRules) {
  const { encoder, decoder } = defined(config.writer);
  const idsOf = memoised(async (text) => {
    const ids = await tokenizer.idsOf(text);
    if (ids.length === 0) throw badInput(`"${text}" cannot be a choice: ${name} makes no token of it.`);
    return [...rules.start, ...rules.forcedFirst, ...ids];
  });
  return (conversations: readonly Conversation[], lead: string, texts: readonly string[]) =>
    Promise.all(
      conversations.map(async (messages): Promise<WeighQuery | undefined> => {
        const prompt = await tokenizer.promptOf(messages);
        if ('fault' in prompt) return undefined;
        // A model that only continues its prompt puts a space before the next word.
        const spaced = (reply: string) => (prompt.endsMidLine ? reply.replace(/^(?=\S)/, ' ') : reply);
        const choices = await Promise.all(texts.map((text) => idsOf(spaced(lead + text))));
        const room = decoder.maxTokens + 1 - (encoder ? 0 : prompt.ids.length);
        return choices.every(({ length }) => length <= room) ? { prompt: prompt.ids, choices } : undefined;
      }),
    );
}
