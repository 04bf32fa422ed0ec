import { defined } from '../errors';
import type { Scheduling } from '../models/model';
import { quoted } from '../models/external/transport';
import { answerPart, isDeclining } from '../models/prompts/replies';
import { locateModel, type ModelSource } from '../models/source';
import type { Writer } from '../models/writer';
import { editsBetween } from '../text/differences';
import type { Replacement } from '../text/edits';
import { sentencesOf } from '../text/passages';
import type { Random } from '../text/random';
import { contains, type Span } from '../text/spans';
import { wordsOf } from '../text/words';
import type { Language } from './language';

/** t5-small translates only out of English, so another model brings the sentence back. */
const TRANSLATORS = ['google-t5/t5-small', 'google/flan-t5-base'];
const TONGUES = ['German', 'French', 'Romanian'];
export const ASKED_FOR = 6;
/** Each costs several generations. */
export const MAX_SENTENCES = 4;
const SENTENCE_WORDS = { least: 3, most: 60 };
/** A reply may have this many tokens for each character of the sentence. */
const TOKENS_A_CHARACTER = 0.6;

export interface ParaphraseOptions extends Scheduling {
  paraphraser?: ModelSource;
  /** Told why a chat model gave no paraphrase. */
  onNoAnswer?: (reason: string) => void;
  random: Random;
  /** The part of the text that is worth changing. */
  read: Span;
  protectedSpans: readonly Span[];
}

/** The models that paraphrases need. */
export function paraphrasersFor(paraphraser?: ModelSource): ModelSource[] {
  return paraphraser ? [paraphraser] : TRANSLATORS.map((name) => locateModel(name, '.'));
}

/** Other ways to say a sentence of the text, each as the words that differ. Nothing has judged them. */
export async function paraphrasesOf(
  language: Language,
  text: string,
  options: ParaphraseOptions,
): Promise<Replacement[][]> {
  const { paraphraser, random, read, protectedSpans, priority, signal } = options;
  const writers: Writer[] = [];
  // In turn, so that the user is asked about one download at a time.
  for (const source of paraphrasersFor(paraphraser)) writers.push(await language.writer(source));
  const sentences = sentencesOf(text).filter((span) => {
    const { length } = wordsOf(text.slice(span.start, span.end));
    return contains(read, span) && length >= SENTENCE_WORDS.least && length <= SENTENCE_WORDS.most;
  });
  const lists = random.sample(sentences, MAX_SENTENCES).map(async (span) => {
    const sentence = text.slice(span.start, span.end);
    const kept = protectedSpans
      .filter((each) => contains(span, each))
      .map(({ start, end }) => text.slice(start, end));
    const others = await (paraphraser
      ? askedFor(defined(writers[0]), sentence, kept, { priority, signal }, options.onNoAnswer)
      : thereAndBack(defined(writers[0]), defined(writers[1]), sentence, { priority, signal }));
    return [...new Set(others)].map((other) => editsBetween(sentence, other, span.start));
  });
  return (await Promise.all(lists)).flat().filter(({ length }) => length > 0);
}

async function thereAndBack(
  out: Writer,
  back: Writer,
  sentence: string,
  scheduling: Scheduling,
): Promise<string[]> {
  const options = {
    ...scheduling,
    approximate: true,
    maxTokens: Math.ceil(sentence.length * TOKENS_A_CHARACTER) + 8,
  };
  const trips = TONGUES.map(async (tongue) => {
    const abroad = await reply(out, `translate English to ${tongue}: ${sentence}`, options);
    return abroad && reply(back, `Translate ${tongue} to English: ${abroad}`, options);
  });
  return (await Promise.all(trips)).filter(Boolean);
}

async function askedFor(
  writer: Writer,
  sentence: string,
  kept: string[],
  scheduling: Scheduling,
  onNoAnswer?: (reason: string) => void,
): Promise<string[]> {
  const request = [
    `Write ${ASKED_FOR} paraphrases of the sentence below, one on each line, and nothing else.`,
    'Each must mean exactly the same, in the same language and tone, with every name and number as it is.',
    ...(kept.length > 0
      ? [`Keep these unchanged and in this order: ${kept.map((each) => JSON.stringify(each)).join(', ')}.`]
      : []),
    '',
    sentence,
  ];
  const said = answerPart(await reply(writer, request.join('\n'), scheduling));
  if (!said || (isDeclining(said) && !isDeclining(sentence))) {
    onNoAnswer?.(
      `The paraphraser, ${writer.name}, ${said ? `declined: ${quoted(said)}` : 'gave no whole reply.'}`,
    );
    return [];
  }
  return said
    .split('\n')
    .map((line) => line.replace(/^\s*(?:\d+[.)]|[-*•])\s+/, '').trim())
    .map((line) => (/^["“]/.test(sentence) ? line : line.replace(/^["“](.*)["”]$/, '$1')))
    .filter((line) => line && !line.endsWith(':'))
    .slice(0, ASKED_FOR);
}

/** Empty if it gave none, or did not finish. */
async function reply(
  writer: Writer,
  content: string,
  options: Parameters<Writer['write']>[1],
): Promise<string> {
  const { text, isCut, fault } = defined((await writer.write([[{ role: 'user', content }]], options))[0]);
  return isCut || fault ? '' : text.trim();
}
