import { peak } from '../../numbers';
import { type LanguageGuess, nameOf, UNNAMED } from './languageOf';
import type { Suspicion } from './suspicion';
import type { OtherRows } from './usage';

/** Fewer rows do not show what a file's language is. */
const MIN_ROWS = 5;
/** A language belongs if it has this many rows for each in the commonest. */
const MIN_SHARE = 1 / 6;
/** A name or a quotation can win this many votes. */
const DOUBT = 2;
/** Unlisted words alone may as well be names or misspellings. */
const UNNAMED_DOUBT = 5;

/** Commonest first. None if the reference is too small to say. */
export function usualLanguages({ languages }: OtherRows): string[] {
  const ranked = [...languages].sort(([a, aRows], [b, bRows]) => bRows - aRows || a.localeCompare(b));
  const most = ranked[0]?.[1] ?? 0;
  return most < MIN_ROWS
    ? []
    : ranked.filter(([, rows]) => rows >= most * MIN_SHARE).map(([language]) => language);
}

export function wrongLanguage(
  text: string,
  { language, votes, isClear }: LanguageGuess,
  usual: string[],
): Suspicion[] {
  const [commonest] = usual;
  if (!language || !isClear || !commonest || usual.includes(language)) return [];
  const votesFor = (code: string) => votes.get(code) ?? 0;
  // A few words of the file's language are enough to show that the rest is borrowed.
  const lead = votesFor(language) - 1.5 * peak(usual.map(votesFor));
  return [
    {
      start: text.length - text.trimStart().length,
      end: text.trimEnd().length,
      evidence: 2 * Math.asinh(lead - (language === UNNAMED ? UNNAMED_DOUBT : DOUBT)),
      reason: `It seems to be in ${nameOf(language)}, and the reference is mostly in ${nameOf(commonest)}.`,
    },
  ];
}
