import { isDictionaryWord, isSpeltOnlyIn } from './dictionary';

/** British on the left. */
const DIFFERENCES = [
  ['our', 'or'],
  ['is', 'iz'],
  ['ys', 'yz'],
  ['re', 'er'],
  ['red', 'ered'],
  ['ll', 'l'],
  ['l', 'll'],
  ['ence', 'ense'],
  ['ogue', 'og'],
  ['ae', 'e'],
  ['oul', 'ol'],
  ['grey', 'gray'],
  ['scep', 'skep'],
  ['cosy', 'cozy'],
  ['mme', 'm'],
] as const;

/** Britain shares some American spellings, such as "dialog". A shorter lookalike may be another word. */
const MIN_SHARED_LENGTH = 6;

/** The American spelling of a lower-case British word, if it has one. */
export function americanOf(word: string): string | undefined {
  if (!isSpeltOnlyIn('british', word)) return undefined;
  return DIFFERENCES.flatMap(([british, american]) => respellings(word, british, american)).find(
    (other) =>
      isSpeltOnlyIn('american', other) || (isDictionaryWord(other) && other.length >= MIN_SHARED_LENGTH),
  );
}

export function britishOf(word: string): string | undefined {
  return DIFFERENCES.flatMap(([british, american]) => respellings(word, american, british)).find(
    (other) => americanOf(other) === word && isSpeltOnlyIn('american', word),
  );
}

function respellings(word: string, from: string, to: string): string[] {
  return Array.from(
    word.matchAll(new RegExp(from, 'g')),
    ({ index }) => word.slice(0, index) + to + word.slice(index + from.length),
  );
}
