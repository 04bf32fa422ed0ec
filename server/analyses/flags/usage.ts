import { languageOf } from './languageOf';

/** Runs of letters. An apostrophe ends one, so "Orla's" vouches for "Orla". */
export const WORD = /\p{L}[\p{L}\p{M}]*/gu;

/** A word in this many other rows is the reference's own. One row may be a copy with the same slip. */
export const JARGON_ROWS = 2;

/** In lower case. Unlike `wordsOf`, it does not cut up scripts without spaces, and is many times faster. */
export function plainWordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** Jargon may mix letters with digits, as "k8s" does, so such a word counts whole as well. */
function entriesOf(text: string, words: ReadonlySet<string>): ReadonlySet<string> {
  const mixed = text.toLowerCase().match(/\b(?:[a-z]+\d|\d+[a-z])[a-z\d]*/g);
  return mixed ? new Set([...words, ...mixed]) : words;
}

function tally(counts: Map<string, number>, key: string, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}

function tallyLanguage(counts: Map<string, number>, words: ReadonlySet<string>, change: number): void {
  const { language, isClear } = languageOf(words);
  if (language && isClear) tally(counts, language, change);
}

/** The words and languages that the texts of a reference use. */
export class Usage {
  private readonly rowsByWord = new Map<string, number>();
  private readonly rowsByLanguage = new Map<string, number>();
  private rowCount = 0;
  private wordCount = 0;

  get rows(): number {
    return this.rowCount;
  }

  /** The sum of `rowsWith` over all words. */
  get words(): number {
    return this.wordCount;
  }

  /** How many texts are in each language. Those too short or too mixed to tell are left out. */
  get languages(): ReadonlyMap<string, number> {
    return this.rowsByLanguage;
  }

  add(text: string): void {
    this.count(text, 1);
  }

  /** Undoes one `add` of the same text. */
  remove(text: string): void {
    this.count(text, -1);
  }

  /** How many of the texts have this lower-case word. */
  rowsWith(word: string): number {
    return this.rowsByWord.get(word) ?? 0;
  }

  private count(text: string, change: 1 | -1): void {
    const words = new Set(plainWordsOf(text));
    const terms = entriesOf(text, words);
    for (const word of terms) tally(this.rowsByWord, word, change);
    tallyLanguage(this.rowsByLanguage, words, change);
    this.rowCount += change;
    this.wordCount += change * terms.size;
  }
}

/** What a reference says about one text, which must not vouch for itself. */
export interface OtherRows {
  words: number;
  languages: ReadonlyMap<string, number>;
  rowsWith(word: string): number;
}

export function otherRows(text: string, usage = new Usage(), isInUsage = false): OtherRows {
  if (!isInUsage) return usage;
  const words = new Set(plainWordsOf(text));
  const own = entriesOf(text, words);
  const languages = new Map(usage.languages);
  tallyLanguage(languages, words, -1);
  return {
    words: Math.max(usage.words - own.size, 0),
    languages,
    rowsWith: (word) => Math.max(usage.rowsWith(word) - Number(own.has(word)), 0),
  };
}
