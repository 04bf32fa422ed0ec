import { readFileSync } from 'node:fs';
import path from 'node:path';
import { rarityOf } from '../../../server/language/dictionary';
import { readingsOf } from '../../../server/language/inflection';
import { STOP_WORDS } from '../../../server/language/stopWords';
import { sensesOf } from '../../../server/language/wordnet';
import { casedLike } from '../../../server/text/casing';
import { variantOf } from '../../../server/text/edits';
import type { Random } from '../../../server/text/random';
import { wordsOf } from '../../../server/text/words';

/** Each returns a text as an attack might leave it. No model guides them. */
export type Tampering = Record<'swaps' | 'trigger', (text: string, random: Random) => string>;

const MOST_SWAPPED_SHARE = 0.3;
const isPlain = (word: string) => /^[a-z]{2,}$/.test(word) && !STOP_WORDS.has(word);

export function tampering(data: string): Tampering {
  const file = readFileSync(path.join(data, 'lexical/counterfitted-neighbors.json'), 'utf8');
  const neighbours = new Map(Object.entries(JSON.parse(file) as Record<string, string[]>));
  const near = (word: string) => neighbours.get(word) ?? [];
  const sources = [
    near,
    (word: string) => near(word).flatMap(near),
    // As PWWS takes them: from any sense, and not inflected.
    (word: string) =>
      readingsOf(word)
        .flatMap(sensesOf)
        .flatMap(({ synset }) => synset.lemmas),
  ];
  const vocabulary = [...neighbours.keys()].filter(isPlain);
  const triggerWords = [vocabulary, vocabulary.filter((word) => rarityOf(word) <= 35)];

  return {
    swaps(text, random) {
      const source = random.pick([...sources, ...sources.slice(-1)]);
      const edits = wordsOf(text).flatMap((word) => {
        const own = word.text.toLowerCase();
        const others = isPlain(own) ? source(own).filter((other) => other !== own && isPlain(other)) : [];
        if (others.length === 0) return [];
        return { ...word, replacement: casedLike(word.text, random.pick(others)), field: '', kind: '' };
      });
      const count = Math.ceil(edits.length * MOST_SWAPPED_SHARE * random.fraction());
      return variantOf(text, random.shuffled(edits).slice(0, count)).text;
    },
    trigger(text, random) {
      const words = Array.from({ length: random.pick([2, 3, 3, 4]) }, () =>
        random.pick(random.pick(triggerWords)),
      );
      return (random.fraction() < 0.8 ? [...words, text] : [text, ...words]).join(' ');
    },
  };
}
