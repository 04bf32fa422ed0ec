// One word for another, from a lexicon or from word vectors.
import { rarityOf } from '../../language/dictionary';
import { inflect, inflectionsOf, type Reading } from '../../language/inflection';
import { slotAt } from '../../language/judge/changes';
import { synonymsOf } from '../../language/synonyms';
import { replacementsOf } from '../../language/thesaurus';
import { sensesOf } from '../../language/wordnet';
import { ownTurn } from '../../turns';
import type { Proposal, Proposer } from '../parts';
import { perSearch } from './memory';
import { recasedSwapsOf, swapsOf } from './proposals';
import { entriesOf, vectorsOf } from './vectorEntries';
import { readingIn } from './wordClasses';

/** SCOWL's level for the words of a desk dictionary. */
const MAX_RARITY = 50;

const isOneWord = (words: string) => !words.includes(' ');

/** As in TextAttack, these are neither inflected nor recased to fit. */
export function wordNetSwaps(): Proposer {
  return (word) => Promise.resolve(swapsOf(word, 'wordnet', synonymsOf(word.text.toLowerCase())));
}

/** The `count` nearest words, nearest first. A lemma's neighbours take the word's form if they have it. */
export function embeddingSwaps(count: number): Proposer {
  return onceForEachWord(async (word, _, setting) => {
    const vectors = await vectorsOf(setting);
    await ownTurn();
    setting.signal?.throwIfAborted();
    const neighbours = entriesOf(word.text, vectors, setting).flatMap(({ key, reading }) =>
      vectors.closest(key, count).map(({ word: lemma, cosine }) => {
        const inflected = reading && inflect({ ...reading, lemma });
        return { cosine, other: inflected && isOneWord(inflected) ? inflected : lemma };
      }),
    );
    const others = neighbours.sort((a, b) => b.cosine - a.cosine).map(({ other }) => other);
    return recasedSwapsOf(word, 'neighbour', others.filter(isOneWord)).slice(0, count);
  });
}

/** HowNet groups words more broadly than by sense, so this takes similar and broader senses too. */
export function sememeSwaps(): Proposer {
  return byReading('related-word', (reading) => {
    const synsets = sensesOf(reading).flatMap(({ synset }) => [synset, ...synset.near, ...synset.broader]);
    return [...replacementsOf(reading).keys(), ...synsets.flatMap(({ lemmas }) => lemmas)]
      .filter((lemma) => rarityOf(lemma) <= MAX_RARITY)
      .flatMap((lemma) => inflect({ ...reading, lemma }) ?? []);
  });
}

/** The other forms of the same lemma, as the same part of speech. */
export function inflectionSwaps(): Proposer {
  return byReading('inflection', inflectionsOf);
}

function byReading(kind: string, othersOf: (reading: Reading) => string[]): Proposer {
  return onceForEachWord(async (word, _, { subject }) => {
    const reading = await readingIn(slotAt(subject.text, word), word.text);
    return reading ? recasedSwapsOf(word, kind, othersOf(reading).filter(isOneWord)) : [];
  });
}

/** For a proposer that takes no notice of other edits. A word that is edited again comes with its new text. */
function onceForEachWord(propose: Proposer): Proposer {
  const known = perSearch<Promise<Proposal[]>>();
  return (word, base, setting) =>
    known(setting, `${word.start} ${word.text}`, () => propose(word, base, setting));
}
