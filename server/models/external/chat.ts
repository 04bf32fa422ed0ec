import { z } from 'zod/mini';
import { badInput, defined } from '../../errors';
import { plural } from '../../numbers';
import type { Parameters } from '../../text/messages';
import type { ChatSource } from '../source';
import type { Conversation, Reply, Writer } from '../writer';
import { type Connection, RequestFailure } from './connection';
import { type Meter, meteredQueue, storingOf } from './metering';
import { quoted } from './transport';

/** The most that Azure gives. */
const LIKELIEST_TOKENS = 5;
/** Errors that are about one text, and not about the server. */
const FAULTS: [RegExp, string][] = [
  [/content_filter|content_policy|ResponsibleAIPolicy/i, "The server's content filter stopped it."],
  [/context_length|context (length|size|window)/i, "It is longer than the model's input limit."],
];

const token = z.object({ token: z.string(), logprob: z.number() });
const choiceSchema = z.object({
  message: z.nullish(
    z.object({
      content: z.nullish(z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))])),
      refusal: z.nullish(z.string()),
    }),
  ),
  finish_reason: z.nullish(z.string()),
  logprobs: z.catch(
    z.nullish(z.object({ content: z.array(z.extend(token, { top_logprobs: z.array(token) })) })),
    null,
  ),
});
const responseSchema = z.object({ choices: z.array(choiceSchema).check(z.minLength(1)) });

/** A server with OpenAI's chat completions, as a Writer. */
export function openChat(
  source: ChatSource,
  connection: Connection,
  identity: unknown,
  meter: Meter,
): Writer {
  const { name, url, chatModel, settings } = source;
  /** What Flipword adds of its own accord is left out from the moment that the server objects to it. */
  const objections = new Set<'logprobs' | 'temperature' | 'max_tokens'>();

  const bodyOf = (
    messages: Conversation,
    { maxTokens, temperature, topP, seed, stop, responseFormat }: Parameters,
  ) => ({
    model: chatModel,
    messages,
    stream: false,
    temperature: temperature ?? (objections.has('temperature') ? undefined : 0),
    top_p: topP,
    ...{ seed, stop },
    [objections.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    response_format: responseFormat,
    ...(!objections.has('logprobs') && { logprobs: true, top_logprobs: LIKELIEST_TOKENS }),
  });

  async function ask(messages: Conversation, parameters: Parameters): Promise<Reply> {
    const untried = (['logprobs', 'temperature', 'max_tokens'] as const).filter(
      (own) => !objections.has(own),
    );
    try {
      return replyIn(
        await connection.request(url, await connection.key(), bodyOf(messages, parameters)),
        name,
      );
    } catch (error) {
      if (!(error instanceof RequestFailure) || error.fault !== 'input') throw error;
      const fault = FAULTS.find(([pattern]) => pattern.test(error.said))?.[1];
      if (fault) return { text: '', fault };
      const objection = untried.find((own) =>
        error.said
          .toLowerCase()
          .replace(/log.prob(abilitie)?s?/g, 'logprobs')
          .includes(own),
      );
      if (!objection) throw error;
      objections.add(objection);
      return ask(messages, parameters);
    }
  }

  const queue = meteredQueue<[Conversation, Parameters], Reply>(
    source,
    meter,
    { lanes: connection.lanes, batchSize: 1 },
    async ([input]) => [await ask(...defined(input))],
  );
  return {
    name,
    ...storingOf(settings, identity),
    isRandom: true,
    write(
      conversations,
      { maxTokens, temperature, topP, seed, stop, responseFormat, repeat = 0, ...scheduling },
    ) {
      const parameters = { maxTokens, temperature, topP, seed, stop, responseFormat };
      const jobs = conversations.map((messages) => ({
        input: [messages, parameters] satisfies [Conversation, Parameters],
        key: JSON.stringify([messages, parameters, repeat]),
        group: '',
        tokens: 1,
      }));
      return queue.run(jobs, scheduling);
    },
  };
}

/** For before a run. */
export function describeCalls(
  { url, settings: { maxQueries = Infinity } }: ChatSource,
  calls: number,
  { confirmsFlips = true } = {},
): string {
  const more = confirmsFlips ? ', and up to 12 more for each flip that it confirms' : '';
  const cap = `It stops at ${maxQueries.toLocaleString('en')} in all ("maxQueries", or --max-queries).`;
  return `This makes about ${plural(calls, 'call')} to ${new URL(url).host}${more}. ${cap}`;
}

function replyIn(response: unknown, model: string): Reply {
  const [choice] = responseSchema.safeParse(response).data?.choices ?? [];
  if (!choice)
    throw badInput(`${model} gave ${quoted(response)}, which is no chat completion. Check its URL.`);
  const { message, finish_reason: ending, logprobs } = choice;
  const content = message?.content ?? '';
  const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
  if (message?.refusal) return { text, fault: `The model declined: ${quoted(message.refusal)}` };
  return {
    text,
    isCut: ending === 'length',
    fault: /error|abort|cancel/i.test(ending ?? '')
      ? 'The server broke the reply off.'
      : FAULTS.find(([pattern]) => pattern.test(ending ?? ''))?.[1],
    tokens: logprobs?.content.map(({ token: own, top_logprobs: others }) => ({
      text: own,
      likeliest: others.map((other) => ({ text: other.token, logProbability: other.logprob })),
    })),
  };
}
