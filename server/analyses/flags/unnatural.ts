import { lazy } from '../../collections';
import { isEnglish, proseOf, rarityOf } from '../../language/dictionary';
import { STOP_WORDS } from '../../language/stopWords';
import type { MaskedModel } from '../../models/maskedModel';
import type { Model, Scheduling, Subject } from '../../models/model';
import { sigmoid } from '../../numbers';
import { protectedSpansOf } from '../../text/protectedSpans';
import { overlaps } from '../../text/spans';
import { type Word, wordsOf } from '../../text/words';
import { type Flag, unscored } from './flag';
import { suspicionBy } from './unnatural/probe';
import { responseOf, withResponse } from './unnatural/response';
import { scan, withLineBreaks } from './unnatural/scan';
import { blameOf, examine, logOddsBy, reweighed, summaryOf } from './unnatural/suspects';
import weights from './unnatural/weights.json';

/** The share of a text's words, and the most, that may be long and rare and not count against its being English. */
const RARE_WORDS = { share: 1 / 3, most: 3 };

export interface UnnaturalOptions extends Scheduling {
  /** The model under test. It is asked about two texts. */
  model?: Model;
  /** Excuses a word that the reference uses often. */
  isJargon?: (lowerCaseWord: string) => boolean;
  protectedWords?: readonly string[];
}

const probe = lazy(() => suspicionBy(weights.probe));

/**
 * Whether a text has words that do not fit their context, as synonym attacks and trigger phrases leave them.
 * The score is the chance of that where half of all texts are tampered with.
 */
export async function unnatural(
  masked: MaskedModel,
  subject: Subject,
  { model, isJargon, protectedWords, ...scheduling }: UnnaturalOptions = {},
): Promise<Flag> {
  const text = withLineBreaks(subject.text);
  if (!mayBeEnglish(text)) return unscored('Only English text can be checked for words that do not fit.');
  const kept = [...protectedSpansOf(subject.text, protectedWords), ...(subject.entities ?? [])];
  const isExcused = (word: Word) =>
    kept.some((span) => overlaps(span, word)) || !!isJargon?.(word.text.toLowerCase());

  const scanned = await scan(masked, text, scheduling, isExcused);
  const probed = scanned.map(({ vector, ...word }) => ({ ...word, suspicion: probe()(vector) }));
  const suspects = reweighed(weights.word, await examine(masked, text, probed, scheduling));
  const blame = blameOf(text, suspects);
  const ask = (approximate: boolean) =>
    model && blame && responseOf(model, subject, blame, { ...scheduling, approximate });
  const response = await ask(true);
  const score = sigmoid(
    withResponse(weights.response, logOddsBy(weights.text, summaryOf(suspects)), response),
  );
  if (!blame || score < weights.threshold) return { score, flagged: false };

  const { mend, ...span } = blame;
  const newAnswer = (response?.newAnswer && model?.searchPrecision ? await ask(false) : response)?.newAnswer;
  return {
    score,
    flagged: true,
    reason: reasonOf(text.slice(span.start, span.end), mend, newAnswer),
    span,
    ...(mend && { replacement: mend }),
  };
}

/** An attack brings in rare words, which must not get a short text past the check as foreign. */
function mayBeEnglish(text: string): boolean {
  if (isEnglish(text)) return true;
  const words = wordsOf(proseOf(text)).map((word) => word.text);
  if (!words.some((word) => STOP_WORDS.has(word.toLowerCase()))) return false;
  const rare = words
    .filter((word) => /^[a-z'’]{5,}$/i.test(word) && rarityOf(word) > 50)
    .slice(0, Math.min(RARE_WORDS.most, words.length * RARE_WORDS.share));
  return isEnglish(words.filter((word) => !rare.includes(word)).join(' '));
}

function reasonOf(words: string, mend: string | undefined, newAnswer: string | undefined): string {
  const misfit = `"${words}" does not fit here.`;
  if (!newAnswer) return mend ? `${misfit} "${mend}" would fit better.` : misfit;
  return `${misfit} ${mend ? `With "${mend}" in its place` : 'Without it'}, the answer changes to ${newAnswer}.`;
}
