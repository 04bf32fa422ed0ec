import type { Example } from '../documents/dataSet';
import { readingsOf } from '../language/inflection';
import { STOP_WORDS } from '../language/stopWords';
import { sum } from '../numbers';

/** In one row, a word's label may be chance. */
const MIN_ROWS = 2;
/** Two words point to different labels if no more than this share of their rows could be matched up by label. */
const MAX_OVERLAP = 0.3;

/** Which labels the words of a file go with. In a banking file, "transfer" and "payment" are not synonyms. */
export class LabelWords {
  private readonly counts = new Map<string, Map<string, number>>();

  constructor(examples: readonly Example[]) {
    for (const { text, label } of examples) {
      if (label === null) continue;
      for (const word of new Set(wordsIn(text))) {
        const counts = this.counts.get(word) ?? new Map<string, number>();
        this.counts.set(word, counts.set(label, (counts.get(label) ?? 0) + 1));
      }
    }
  }

  keepsApart(a: string, b: string): boolean {
    const sharesIn = (phrase: string) =>
      wordsIn(phrase)
        .map((word) => this.sharesOf(word))
        .filter(({ size }) => size > 0);
    const overlap = (first: Map<string, number>, second: Map<string, number>) =>
      sum(Array.from(first, ([label, share]) => Math.min(share, second.get(label) ?? 0)));
    return sharesIn(a).some((first) => sharesIn(b).some((second) => overlap(first, second) <= MAX_OVERLAP));
  }

  /** The share of each label among the rows with the word or its base form. Empty if there are too few. */
  private sharesOf(word: string): Map<string, number> {
    const forms = new Set([word, ...readingsOf(word).map(({ lemma }) => lemma)]);
    const counts = [...forms].flatMap((form) => [...(this.counts.get(form) ?? [])]);
    const rows = sum(counts.map(([, count]) => count));
    const shares = new Map<string, number>();
    if (rows >= MIN_ROWS)
      for (const [label, count] of counts) shares.set(label, (shares.get(label) ?? 0) + count / rows);
    return shares;
  }
}

function wordsIn(text: string): string[] {
  return (text.toLowerCase().match(/\p{L}+/gu) ?? []).filter((word) => !STOP_WORDS.has(word));
}
