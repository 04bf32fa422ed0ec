import { defined } from '../../errors';
import type { Scheduling } from '../../models/model';
import { dot } from '../../numbers';
import { editsBetween } from '../../text/differences';
import { sentencesOf } from '../../text/passages';
import { wordsOf } from '../../text/words';
import { isDictionaryWord } from '../dictionary';
import type { Language } from '../language';
import { askingWordOf } from '../statements';
import { STOP_WORDS } from '../stopWords';
import { judge, type Judgement } from './judge';
import { areOpposites, factRefusalOf, punctuationRefusalOf } from './refusals';

/** Set by rule: about the share of such sentences that keep their meaning. */
export const RECAST_VALIDITY = 0.8;
const LEAST_COSINE = 0.95;

/**
 * Like `judge`, which reads each changed word in the old sentence, and so refuses nearly any sentence that is built
 * another way. Such a one passes too if it keeps the facts, and the sentence model can hardly tell it from the old.
 */
export async function judgeParaphrase(
  language: Language | undefined,
  original: string,
  variant: string,
  scheduling: Scheduling = {},
): Promise<Judgement> {
  const asEdits = await judge(language, original, variant, scheduling);
  if (!language || asEdits.validity >= RECAST_VALIDITY) return asEdits;
  const [before, after] = [sentencesOnlyIn(original, variant), sentencesOnlyIn(variant, original)];
  // One changed place is just what the judge is made for.
  if (editsBetween(before, after).length < 2 || !keepsFacts(before, after) || !keepsRoles(before, after))
    return asEdits;
  const [old, fresh] = await (await language.models()).sentences.embed([before, after], scheduling);
  return dot(defined(old), defined(fresh)) >= LEAST_COSINE
    ? { validity: RECAST_VALIDITY, valid: true }
    : asEdits;
}

/** The sentences that stayed would hide how far the others moved. */
function sentencesOnlyIn(text: string, other: string): string {
  const textsOf = (each: string) => sentencesOf(each).map(({ start, end }) => each.slice(start, end));
  const shared = new Set(textsOf(other));
  return textsOf(text)
    .filter((sentence) => !shared.has(sentence))
    .join(' ');
}

/** The sentence model cannot tell who did what to whom. So it must ask in the same way, and each clause keep its order. */
function keepsRoles(before: string, after: string): boolean {
  const askingOf = (text: string) =>
    [askingWordOf(text), /^\W*(who|what|which)\b.*\b(do|does|did)\b/i.test(text)].join();
  const contentOf = (text: string) =>
    wordsOf(text.toLowerCase()).flatMap((word) => (STOP_WORDS.has(word.text) ? [] : word.text));
  const fresh = contentOf(after);
  return (
    askingOf(before) === askingOf(after) &&
    before.split(/[,;:]/).every((clause) => {
      const places = contentOf(clause)
        .map((word) => fresh.indexOf(word))
        .filter((place) => place >= 0);
      return places.every((place, index) => place >= (places[index - 1] ?? 0));
    })
  );
}

/** The same negations and numbers, the same names in the same order, and no new word that is unknown or an opposite. */
function keepsFacts(before: string, after: string): boolean {
  const [old = [], fresh = []] = [before, after].map((text) =>
    wordsOf(text).map((word) => word.text.replace(/['’]s$/, '')),
  );
  const [plainOld = [], plainFresh = []] = [old, fresh].map((words) =>
    words.map((word) => word.toLowerCase()),
  );
  const names = plainOld.filter((_, index) => index > 0 && /^\p{Lu}\p{L}/u.test(old[index] ?? ''));
  const namesIn = (words: string[]) => words.filter((word) => names.includes(word)).join();
  const gone = plainOld.filter((word) => !plainFresh.includes(word));
  const come = plainFresh.filter((word) => !plainOld.includes(word));
  return (
    !factRefusalOf(before, after) &&
    !punctuationRefusalOf(before, after) &&
    namesIn(plainOld) === namesIn(plainFresh) &&
    come.every((word) => isDictionaryWord(word) && !gone.some((other) => areOpposites(other, word)))
  );
}
