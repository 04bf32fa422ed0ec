import { languagesUsing } from '../../language/foreign';
import { frequencyOf } from '../../language/frequencies';

export const ENGLISH = 'eng';
/** ISO 639-3's code for an unnamed language, here one in Latin letters. */
export const UNNAMED = 'und';

/** Other scripts go by their ISO 15924 codes: their languages are not told apart. */
const SCRIPTS =
  'Hani Hira Kana Hang Thai Cyrl Arab Hebr Grek Deva Beng Taml Telu Geor Armn Ethi Khmr Laoo Mymr'
    .split(' ')
    .map((code) => ({ code, pattern: new RegExp(`\\p{sc=${code}}`, 'u') }));
/** How many characters make a word, where no spaces say. */
const WORD_LENGTHS: Record<string, number> = {
  Hani: 1.5,
  Hira: 2,
  Kana: 3,
  Thai: 4,
  Khmr: 4,
  Laoo: 4,
  Mymr: 4,
};

/** What a word counts for, as log-odds. Other languages borrow English words, so those count for less. */
const VOTES = {
  script: 2.5,
  stopWord: 2,
  shortStopWord: 1,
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
    if (frequency > BASIC) english += VOTES.basicEnglish;
    else if (frequency > COMMON && word.length > 2) english += VOTES.english;
    else if (!/[a-z]/.test(word) && /\P{sc=Latin}/u.test(word)) {
      const script = SCRIPTS.find(({ pattern }) => pattern.test(word))?.code;
      if (script)
        vote(
          /Hira|Kana/.test(script) ? 'Hani' : script,
          VOTES.script * Math.max(1, word.length / (WORD_LENGTHS[script] ?? Infinity)),
        );
    } else {
      const languages = languagesUsing(word);
      for (const language of languages)
        vote(language, word.length > 2 ? VOTES.stopWord : VOTES.shortStopWord);
      if (languages.length === 0 && frequency === 0)
        unlisted += /[à-ž]/.test(word) ? VOTES.accented : VOTES.unlisted;
    }
  }
  // Unlisted words speak for any language in Latin letters but English.
  for (const [language, count] of votes) if (!isScript(language)) votes.set(language, count + unlisted);
  votes.set(UNNAMED, unlisted).set(ENGLISH, english);

  let language: string | undefined;
  let most = MIN_VOTES - Number.EPSILON * 4;
  for (const [candidate, count] of votes) if (count > most) [language, most] = [candidate, count];
  return { language, votes };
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
