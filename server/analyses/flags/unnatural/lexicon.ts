import { memoised } from '../../../collections';
import { rarityOf } from '../../../language/dictionary';
import { inflect, readingsOf } from '../../../language/inflection';
import { entriesWith, replacementsOf } from '../../../language/thesaurus';
import { type Lemma, sensesOf } from '../../../language/wordnet';
import { sum } from '../../../numbers';

const RARITY_LEVELS = [10, 20, 35, 50, 70];
const FORMS = {
  n: ['base', 'plural'],
  v: ['base', 'third', 'past', 'participle', 'gerund'],
  a: ['base', 'comparative', 'superlative'],
  r: ['base'],
} as const;

const synsetMatesOf = (lemma: Lemma) => [...new Set(sensesOf(lemma).flatMap(({ synset }) => synset.lemmas))];
const usesOf = (lemma: Lemma) => sum(sensesOf(lemma).map(({ count }) => count));

/** What the dictionaries say of a lower-case word: above all, whether writers or thesauruses reach for it more. */
export const lexicalTraitsOf = memoised((word): number[] => {
  const readings = readingsOf(word);
  const senses = readings.flatMap(sensesOf).length;
  // How often it would turn up if every word were swapped for a synonym at random.
  const inflow = readings.flatMap(({ lemma: own, pos }) =>
    synsetMatesOf({ lemma: own, pos })
      .filter((lemma) => lemma !== own)
      .map((lemma) => usesOf({ lemma, pos }) / (synsetMatesOf({ lemma, pos }).length || 1)),
  );
  return [
    ...RARITY_LEVELS.map((level) => Number(rarityOf(word) > level)),
    Math.log(word.length),
    Number(senses === 0),
    Number(readings.some(({ form }) => form === 'base')),
    Math.log(0.1 + sum(inflow)),
    ...[
      senses,
      sum(readings.map(usesOf)),
      new Set(readings.flatMap(synsetMatesOf)).size,
      readings.flatMap(entriesWith).length,
    ].map(Math.log1p),
  ];
});

/** The words that a lower-case word may have replaced. Attacks drop inflections, so every form counts. */
export const synonymsOf = memoised((word): string[] => {
  const readings = readingsOf(word);
  const synonyms = readings.flatMap((reading) =>
    [
      ...synsetMatesOf(reading),
      ...replacementsOf(reading).keys(),
      ...entriesWith(reading).map(({ lemma }) => lemma),
    ].flatMap((lemma) =>
      FORMS[reading.pos].flatMap((form) => inflect({ lemma, pos: reading.pos, form }) ?? []),
    ),
  );
  return [...new Set(synonyms)].filter((synonym) => synonym !== word && /^[a-z]+$/.test(synonym));
});
