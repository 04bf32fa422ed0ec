import type { Example } from '../../documents/dataSet';
import { defined } from '../../errors';
import { hashOf } from '../../installation';
import { FAILS, labelledRows, PASSES } from '../labelNames';
import { type Model, type ModelOutput, outputOf, type QueryOptions, type Subject } from '../model';
import type { ModelSettings } from '../settings';
import type { Writer } from '../writer';
import type { OpenPrompt } from './address';
import { conversationOf, type Rewording } from './conversation';
import { choicesIn, logitsIn, outputFrom, withScores } from './reading';
import { answerPart, isDeclining } from './replies';
import { schemeOf } from './scheme';

/** Asked first, to learn what kind of reply the prompt gets. */
const OPENING_CASES = 4;
/** A small local model may ramble on after its label. */
const LOCAL_LABEL_TOKENS = 48;

/** What a Model that is made of a prompt has besides. */
export interface Prompted extends OpenPrompt {
  /** The output for one case, where the prompt is changed and the case is not. It has no scores. */
  reworded(rewording: Rewording, subject: Subject, options: QueryOptions): Promise<ModelOutput>;
}

/** A generative model under one prompt. `cases` say what its replies are read as. */
export async function openPromptModel(
  writer: Writer,
  opened: OpenPrompt,
  settings: ModelSettings,
  cases: readonly Example[],
): Promise<Model> {
  const { maxReplyTokens = opened.parameters.maxTokens, temperature = opened.parameters.temperature } =
    settings;
  const own = { ...opened.parameters, maxTokens: maxReplyTokens, temperature };
  const checksOf = (subject?: Subject) => subject?.checks ?? [];
  const hasChecks = cases.some((subject) => checksOf(subject).length > 0);
  const briefly = {
    ...own,
    maxTokens: own.maxTokens ?? (writer.weigh && !hasChecks ? LOCAL_LABEL_TOKENS : undefined),
  };

  const opening = cases
    .slice(0, OPENING_CASES)
    .map((subject) => conversationOf(opened, subject.text, subject));
  const first = await writer.write(opening, briefly);
  const scheme = schemeOf({
    given: settings.labels,
    expected: labelledRows(cases).map(({ label }) => label),
    hasChecks,
    hasOnlyChecks: cases.some((subject) => subject.label === null && checksOf(subject).length > 0),
    template: opened.prompt.text,
    replies: first.map(({ text }) => answerPart(text)).filter((reply) => reply && !isDeclining(reply)),
  });
  const { kind, labels } = scheme;
  const parameters = kind === 'text' ? own : briefly;
  const isScored = kind === 'labels' && (!!writer.weigh || first.some((reply) => logitsIn(reply, labels)));

  async function written(
    texts: readonly string[],
    { subject, ...options }: QueryOptions,
    rewording?: Rewording,
  ) {
    const conversations = texts.map((text) => conversationOf(opened, text, subject, rewording));
    const replies = await writer.write(conversations, { ...options, ...parameters });
    return replies.map((reply, index) => ({
      reply,
      conversation: defined(conversations[index]),
      output: outputFrom(reply, scheme, checksOf(subject), own.maxTokens !== undefined),
    }));
  }

  /** Writing nothing, it weighs the labels where the reply to the subject itself has its own. */
  async function estimated(texts: readonly string[], { subject, ...options }: QueryOptions) {
    const [original] = subject
      ? await written([subject.text], { ...options, subject, approximate: false })
      : [];
    const place = choicesIn(original?.reply.text ?? '', labels);
    const conversations = texts.map((text) => conversationOf(opened, text, subject));
    const weights = place && (await writer.weigh?.(conversations, place.lead, place.choices, options));
    return weights?.every((logits) => !!logits)
      ? weights.map((logits) => outputOf('single-label', labels, logits))
      : undefined;
  }

  async function predict(texts: readonly string[], options: QueryOptions = {}): Promise<ModelOutput[]> {
    const estimates = options.approximate && isScored && writer.weigh && (await estimated(texts, options));
    if (estimates) return estimates;
    const scored = (await written(texts, options)).map(async ({ reply, conversation, output }) => {
      const place = isScored && choicesIn(reply.text, labels);
      if (!place) return output;
      const weights = await writer.weigh?.([conversation], place.lead, place.choices, options);
      return withScores(output, labels, weights?.[0] ?? logitsIn(reply, labels));
    });
    return Promise.all(scored);
  }

  return {
    name: writer.name,
    task: kind === 'text' ? 'text' : 'single-label',
    labels: kind === 'checks' ? [PASSES, FAILS] : labels,
    labelSet: kind === 'words' ? 'open' : 'unordered',
    isLabelOnly: kind !== 'text' && !isScored,
    isRandom: writer.isRandom,
    cacheKey: hashOf([
      writer.cacheKey,
      opened.prompt.text,
      opened.format,
      opened.defaults,
      parameters,
      scheme,
    ]),
    deterministic: writer.deterministic,
    searchPrecision: writer.searchPrecision,
    readSpan: ({ text }) => Promise.resolve({ start: 0, end: text.length }),
    predict,
    prompted: {
      ...opened,
      reworded: async (rewording, subject, options) =>
        defined((await written([subject.text], { ...options, subject }, rewording))[0]).output,
    },
  };
}
