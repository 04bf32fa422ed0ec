import type { Example } from '../../documents/dataSet';
import { defined } from '../../errors';
import { hashOf } from '../../installation';
import { indexOfLargest } from '../../numbers';
import { type Gradients, slopesOf, tokenGradients } from '../gradients';
import { FAILS, labelledRows, PASSES } from '../labelNames';
import { type Model, type ModelOutput, outputOf, type QueryOptions, type Subject } from '../model';
import type { ModelSettings } from '../settings';
import type { Conversation, Reply, Writer, WriterGradients } from '../writer';
import type { OpenPrompt } from './address';
import { conversationOf, type Rewording } from './conversation';
import { choicesIn, logitsIn, outputFrom, untilStop, withScores } from './reading';
import { answerPart, isDeclining } from './replies';
import { schemeOf } from './scheme';

/** Asked first, to learn what kind of reply the prompt gets. */
const OPENING_CASES = 4;
/** A small local model may ramble on after its label. */
const LOCAL_LABEL_TOKENS = 48;

interface Written {
  reply: Reply;
  conversation: Conversation;
  output: ModelOutput;
}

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
  const hasChecks = cases.some(({ checks }) => checks?.length);
  const briefly = {
    ...own,
    maxTokens: own.maxTokens ?? (writer.weigh && !hasChecks ? LOCAL_LABEL_TOKENS : undefined),
  };

  const opening = cases
    .slice(0, OPENING_CASES)
    .map((subject) => conversationOf(opened, subject.text, subject));
  const first = (await writer.write(opening, briefly)).map((reply) => untilStop(reply, own.stop));
  const scheme = schemeOf({
    given: settings.labels,
    expected: labelledRows(cases).map(({ label }) => label),
    hasChecks,
    hasOnlyChecks: cases.some(({ label, checks }) => label === null && checks?.length),
    hasGoal: settings.goal !== undefined,
    template: opened.prompt.text,
    replies: first.map(({ text }) => answerPart(text)).filter((reply) => reply && !isDeclining(reply)),
  });
  const { kind, labels } = scheme;
  const parameters = kind === 'text' ? own : briefly;
  const isScored = kind === 'labels' && (!!writer.weigh || first.some((reply) => logitsIn(reply, labels)));

  async function written(
    text: string,
    { subject, ...options }: QueryOptions,
    rewording?: Rewording,
  ): Promise<Written> {
    const conversation = conversationOf(opened, text, subject, rewording);
    const reply = untilStop(
      defined((await writer.write([conversation], { ...options, ...parameters }))[0]),
      own.stop,
    );
    // Where any few words are an answer, a reply is compared with the one to the unchanged case.
    const isChanged = subject && (text !== subject.text || !!rewording || !!options.repeat);
    const unchanged =
      kind === 'words' &&
      isChanged &&
      (await written(subject.text, { ...options, subject, approximate: false, repeat: 0 })).output;
    const known = unchanged && unchanged.kind === 'label' && !unchanged.refusal ? [unchanged.label] : [];
    const readAs = kind === 'words' ? { kind, labels: known } : scheme;
    return {
      reply,
      conversation,
      output: outputFrom(reply, readAs, { text, checks: subject?.checks }, own.maxTokens !== undefined),
    };
  }

  async function scored(text: string, options: QueryOptions): Promise<ModelOutput> {
    const { reply, conversation, output } = await written(text, options);
    const place = isScored && choicesIn(reply.text, labels);
    if (!place) return output;
    const weights = await writer.weigh?.([conversation], place.lead, place.choices, options);
    return withScores(output, labels, weights?.[0] ?? logitsIn(reply, labels));
  }

  /** A variant's labels are weighed where the subject's own reply has its label. Its reply is written only to confirm a change. */
  async function predict(texts: readonly string[], options: QueryOptions = {}): Promise<ModelOutput[]> {
    const { subject, approximate } = options;
    const original =
      subject &&
      isScored &&
      writer.weigh &&
      (await written(subject.text, { ...options, approximate: false }));
    const place = original && choicesIn(original.reply.text, labels);
    const outputOfText = async (text: string) => {
      if (!place || text === subject.text || (!approximate && subject.checks?.length))
        return scored(text, options);
      const [logits] =
        (await writer.weigh?.([conversationOf(opened, text, subject)], place.lead, place.choices, options)) ??
        [];
      const isSettled = logits && (approximate === true || labels[indexOfLargest(logits)] === place.label);
      return isSettled ? outputOf('single-label', labels, logits) : scored(text, options);
    };
    return Promise.all(texts.map(outputOfText));
  }

  /** Of the labels' scores, weighed where the subject's own reply has its label. */
  const gradientsBy = (own: WriterGradients): Gradients => ({
    wordsAlong: own.wordsAlong,
    async of(text, objective, { steps, ...options } = {}) {
      const { subject } = options;
      const { reply } = await written(subject?.text ?? text, { ...options, approximate: false });
      const place = choicesIn(reply.text, labels);
      if (!place) return undefined;
      const around = (inner: string) => conversationOf(opened, inner, subject);
      const [logits] = (await writer.weigh?.([around(text)], place.lead, place.choices, options)) ?? [];
      if (!logits) return undefined;
      const seed = slopesOf((nudged) => objective(outputOf('single-label', labels, nudged)), logits);
      const reading = await own.readingOf(text, around, { ...place, seed }, options);
      return reading && tokenGradients([reading], steps);
    },
  });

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
    gradients: isScored && writer.gradients ? gradientsBy(writer.gradients) : undefined,
    prompted: {
      ...opened,
      reworded: async (rewording, subject, options) =>
        (await written(subject.text, { ...options, subject }, rewording)).output,
    },
  };
}
