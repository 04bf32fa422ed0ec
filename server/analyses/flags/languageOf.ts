import { languagesUsing } from '../../language/foreign';
import { frequencyOf } from '../../language/frequencies';
import { peak } from '../../numbers';

export const ENGLISH = 'eng';
/** ISO 639-3's code for an unnamed language, here one in Latin letters. */
export const UNNAMED = 'und';

/** How many characters make a word, where no spaces say. */
const WORD_LENGTHS: Partial<Record<string, number>> = { Hani: 2, Thai: 4, Khmr: 4, Laoo: 4, Mymr: 4 };
/** Other scripts go by their ISO 15924 codes: their languages are not told apart. Kana count with Han. */
const SCRIPTS = 'Hani Hang Thai Cyrl Arab Hebr Grek Deva Beng Taml Telu Geor Armn Ethi Khmr Laoo Mymr'
  .split(' ')
  .map((code) => ({
    code,
    wordLength: WORD_LENGTHS[code],
    pattern: code === 'Hani' ? /[\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}]/u : new RegExp(`\\p{sc=${code}}`, 'u'),
  }));

/** What a word counts for, as log-odds. Other languages borrow English words, so those count for less. */
const VOTES = {
  script: 2.5,
  stopWord: 2,
  shortStopWord: 1,
  shared: 1,
  unlisted: 0.6,
  accented: 1.2,
  english: 1,
  basicEnglish: 2,
};
const COMMON = 1e-5;
const BASIC = 5e-4;
/** With less, a text is in no language in particular. */
const MIN_VOTES = 3;

export interface LanguageGuess {
  language?: string;
  votes: ReadonlyMap<string, number>;
  /** Whether it is well ahead, between English and any other. */
  isClear: boolean;
}

/**
 * From a text's distinct lower-case words. It runs on every row of a file, which franc is too slow for, and it
 * says how much there was to go on.
 */
export function languageOf(words: Iterable<string>): LanguageGuess {
  const votes = new Map<string, number>();
  const vote = (language: string, weight: number) => votes.set(language, (votes.get(language) ?? 0) + weight);
  let english = 0;
  let unlisted = 0;
  for (const word of words) {
    if (word.length < 2 && word < '\u0080') continue;
    const frequency = frequencyOf(word);
    if (frequency === 0 && !/\p{sc=Latin}/u.test(word)) {
      const { code, wordLength } = SCRIPTS.find(({ pattern }) => pattern.test(word)) ?? {};
      if (code) vote(code, VOTES.script * Math.max(1, word.length / (wordLength ?? Infinity)));
      continue;
    }
    const languages = languagesUsing(word);
    const asEnglish =
      frequency > BASIC ? VOTES.basicEnglish : frequency > COMMON && word.length > 2 ? VOTES.english : 0;
    english += asEnglish;
    for (const language of languages)
      vote(language, asEnglish ? VOTES.shared : word.length > 2 ? VOTES.stopWord : VOTES.shortStopWord);
    if (languages.length === 0 && frequency === 0)
      unlisted += /[à-ž]/.test(word) ? VOTES.accented : VOTES.unlisted;
  }
  // Unlisted words back any language in Latin letters but English, as far as its stop words do.
  for (const [language, count] of votes)
    if (!isScript(language)) votes.set(language, count + Math.min(unlisted, 1.5 * count));
  votes.set(UNNAMED, unlisted).set(ENGLISH, english);

  let leader = ENGLISH;
  let most = english;
  for (const [language, count] of votes) if (count > most) [leader, most] = [language, count];
  const rival =
    leader === ENGLISH
      ? peak([...votes].flatMap(([language, count]) => (language === ENGLISH ? [] : count)))
      : english;
  return { language: most >= MIN_VOTES ? leader : undefined, votes, isClear: most >= MIN_VOTES + rival };
}

export function isScript(language: string): boolean {
  return language.length === 4;
}

export function nameOf(language: string): string {
  if (language === UNNAMED) return 'another language';
  if (language === 'Hani') return 'Chinese or Japanese';
  const type = isScript(language) ? 'script' : 'language';
  return `${new Intl.DisplayNames('en', { type }).of(language) ?? language}${isScript(language) ? ' script' : ''}`;
}
