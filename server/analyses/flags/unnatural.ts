import { isEnglish } from '../../language/dictionary';
import type { MaskedModel } from '../../models/maskedModel';
import type { Model, Scheduling, Subject } from '../../models/model';
import { sigmoid } from '../../numbers';
import { protectedSpansOf } from '../../text/protectedSpans';
import { overlaps } from '../../text/spans';
import { type Flag, unscored } from './flag';
import { scan, withLineBreaks } from './unnatural/scan';

export interface UnnaturalOptions extends Scheduling {
  model?: Model;
  isJargon?: (lowerCaseWord: string) => boolean;
  protectedWords?: readonly string[];
}

/** Whether a text has words that do not fit their context. Not fitted yet: it goes by the least likely word. */
export async function unnatural(
  masked: MaskedModel,
  subject: Subject,
  options: UnnaturalOptions = {},
): Promise<Flag> {
  const text = withLineBreaks(subject.text);
  if (!isEnglish(text)) return unscored('The text is not in English.');
  const spans = [...protectedSpansOf(text, options.protectedWords), ...(subject.entities ?? [])];
  const words = await scan(
    masked,
    text,
    options,
    (word) => spans.some((span) => overlaps(span, word)) || !!options.isJargon?.(word.text.toLowerCase()),
  );
  const [worst] = words
    .map((word) => ({ ...word, score: sigmoid((word.vector.at(-8) ?? 0) - 2) }))
    .sort((a, b) => b.score - a.score);
  if (!worst || worst.score < 0.5) return { score: worst?.score ?? 0, flagged: false };
  return {
    score: worst.score,
    flagged: true,
    reason: `"${worst.text}" does not fit here.`,
    span: { start: worst.start, end: worst.end },
  };
}
