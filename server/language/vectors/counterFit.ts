import { addScaled, normalise, sum } from '../../numbers';
import { rarityOf } from '../dictionary';
import { PARTS_OF_SPEECH } from '../inflection';
import { thesaurus } from '../thesaurus';
import { oppositesOf, sensesOf, type Synset, wordNet } from '../wordnet';
import { type VectorTable, WordVectors } from './wordVectors';

const MAX_RARITY = 50;
const ROUNDS = 4;
/** Beside a word's own embedding, which weighs one. */
const PULL = 2.5;
const PUSH = 0.6;
/** Beside a shared sense, which weighs one. */
const WEIGHTS = { listed: 1.5, near: 0.3, broader: 0.3, opposite: 0.1 };

type Links = Map<string, number>;

/** The words that get a vector: WordNet's commoner ones, and the thesaurus's, except the phrases that it only offers. */
export function vocabulary(): string[] {
  const common = [...wordNet().senses.keys()].filter(
    (word) => /^[a-z]+$/.test(word) && rarityOf(word) <= MAX_RARITY,
  );
  const listed = [...thesaurus()].flatMap(([word, entries]) =>
    /^[a-z]+$/.test(word) || entries.some(({ lemma }) => lemma === word) ? word : [],
  );
  return [...new Set([...common, ...listed])].sort();
}

/** Pulls each word towards its synonyms and pushes it from its antonyms, after Mrkšić et al. (2016). */
export function counterFit({ words, values }: VectorTable): VectorTable {
  const embeddings = { words, values: centred(values, words.length) };
  const width = values.length / words.length;
  const links = linksOf(words);
  let table = embeddings;
  for (let round = 0; round < ROUNDS; round++) {
    const previous = new WordVectors(table);
    table = { words, values: embeddings.values.slice() };
    for (const [row, word] of words.entries()) {
      const vector = table.values.subarray(row * width, (row + 1) * width);
      for (const [others, strength] of [
        [links.pulls.get(word), PULL],
        [links.pushes.get(word), -PUSH],
      ] as const) {
        // A word with only doubtful links moves less.
        const total = Math.max(1, sum([...(others?.values() ?? [])]));
        for (const [other, weight] of others ?? [])
          addScaled(vector, previous.of(other) ?? vector, (strength * weight) / total);
      }
      normalise(vector);
    }
  }
  return table;
}

/** Lone words all look alike to a sentence model, so what they share is taken out. */
function centred(values: Float32Array, count: number): Float32Array {
  const result = values.slice();
  const width = values.length / count;
  const rows = Array.from({ length: count }, (_, row) => result.subarray(row * width, (row + 1) * width));
  const centre = new Float32Array(width);
  for (const row of rows) addScaled(centre, row, 1 / count);
  for (const row of rows) {
    addScaled(row, centre, -1);
    normalise(row);
  }
  return result;
}

function linksOf(words: string[]) {
  const table = () => new Map(words.map((word): [string, Links] => [word, new Map<string, number>()]));
  const [pulls, pushes] = [table(), table()];
  const link = (links: Map<string, Links>, a: string, b: string, weight: number) => {
    const [ofA, ofB] = [links.get(a), links.get(b)];
    if (!ofA || !ofB || a === b) return;
    ofA.set(b, Math.max(ofA.get(b) ?? 0, weight));
    ofB.set(a, Math.max(ofB.get(a) ?? 0, weight));
  };
  const shares = new Map(
    words.map((lemma) => {
      const senses = PARTS_OF_SPEECH.flatMap((pos) => sensesOf({ lemma, pos }));
      const total = sum(senses.map(({ count }) => count));
      return [lemma, new Map(senses.map(({ synset, count }) => [synset, count / total]))];
    }),
  );

  for (const [word, senses] of shares) {
    for (const [synset, share] of senses) {
      const linkAll = (links: Map<string, Links>, targets: Synset[], weight: number) => {
        for (const target of targets) {
          for (const other of target.lemmas)
            link(links, word, other, weight * Math.sqrt(share * (shares.get(other)?.get(target) ?? 0)));
        }
      };
      linkAll(pulls, [synset], 1);
      linkAll(pulls, synset.near, WEIGHTS.near);
      linkAll(pulls, synset.broader, WEIGHTS.broader);
      linkAll(pushes, oppositesOf(synset), WEIGHTS.opposite);
    }
    for (const antonym of wordNet().antonyms.get(word) ?? []) link(pushes, word, antonym, 1);
    for (const { lemma, replacements } of thesaurus().get(word) ?? [])
      link(pulls, word, lemma, WEIGHTS.listed * (replacements.get(word) ?? 0));
  }
  return { pulls, pushes };
}
