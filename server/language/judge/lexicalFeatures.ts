import indefinite from 'indefinite';
import { peak, sum } from '../../numbers';
import { rarityOf } from '../dictionary';
import { type Reading, readingsOf } from '../inflection';
import { STOP_WORDS } from '../stopWords';
import type { Tagging } from '../tagger';
import { entriesWith, replacementsOf } from '../thesaurus';
import type { WordVectors } from '../vectors/wordVectors';
import { type Sense, sensesOf, type Synset } from '../wordnet';
import { articleIn, type Change } from './changes';
import type { Features } from './network';

const STEM_LETTERS = 4;

/** What the word lists say of a change. `tagging` is that of the original words. */
export function lexicalFeatures(change: Change, tagging: Tagging, vectors: WordVectors): Features {
  const [before, after] = [change.before.toLowerCase(), change.after.toLowerCase()];
  const [olds, freshes] = [readingsOf(before), readingsOf(after)];
  const pairs = olds.flatMap((old) =>
    freshes
      .filter(({ pos, lemma }) => pos === old.pos && lemma !== old.lemma)
      .map((fresh) => relationOf(old, fresh, vectors)),
  );
  const alike = pairs.filter(({ old, fresh }) => old.form === fresh.form);
  const tagged = alike.filter(({ old }) => old.pos === tagging.pos);
  const closest = alike.toSorted((a, b) => b.closeness - a.closeness)[0];
  const strongest = (among: Relation[], name: keyof Relation['strengths']) =>
    peak(among.map(({ strengths }) => strengths[name]));
  const strengths = Object.fromEntries(RELATIONS.map((name) => [name, strongest(alike, name)]));
  const article = articleIn(change.leftAfter)?.text.toLowerCase();
  const wordsIn = (phrase: string) => phrase.split(/[ -]+/).length;

  return {
    ...strengths,
    isListed: strongest(alike, 'listed') > 0,
    listedAsTagged: strongest(tagged, 'listed'),
    listedInAnyForm: strongest(pairs, 'listed'),
    hasSameForm: alike.length > 0,
    hasTaggedForm: tagged.some(({ old }) => old.form === tagging.form),
    closeness: closest?.closeness ?? 0,
    taggedCloseness: peak(tagged.map(({ closeness }) => closeness)),
    closenessInAnyForm: peak(pairs.map(({ closeness }) => closeness)),
    oldUsage: closest ? usageOf(closest.old, olds) : 0,
    newUsage: closest ? usageOf(closest.fresh, freshes) : 0,
    oldSenses: Math.log1p(closest ? sensesOf(closest.old).length : 0),
    newSenses: Math.log1p(closest ? sensesOf(closest.fresh).length : 0),
    replacements: Math.log1p(closest ? sum([...replacementsOf(closest.old).values()]) : 0),
    isInflected: !!closest && closest.old.form !== 'base',
    isSameLemma: olds.some((old) => freshes.some(({ lemma }) => lemma === old.lemma)),
    isSameStem: before.slice(0, STEM_LETTERS) === after.slice(0, STEM_LETTERS),
    isNoun: tagging.pos === 'n',
    isVerb: tagging.pos === 'v',
    isAdjective: tagging.pos === 'a',
    isAdverb: tagging.pos === 'r',
    isName: tagging.isName,
    isStopWord: STOP_WORDS.has(before) || STOP_WORDS.has(after),
    oldRarity: rarityOf(before),
    newRarity: rarityOf(after),
    oldWords: Math.log(wordsIn(before)),
    newWords: Math.log(wordsIn(after)),
    isHyphenated: after.includes('-'),
    startsWithBe: freshes.some(({ lemma }) => lemma.startsWith('be ')),
    hasWrongArticle: !!article && article !== articleFor(after),
    hasNewArticle: change.left !== change.leftAfter,
    precedesParticle: /^ (up|out|off|on|in|to|of|for|with|at|about|by|from|as|into|down|over)\b/i.test(
      change.right,
    ),
    followsDegree: /\b(very|so|too|more|most|less|as|quite|\w+ly) $/i.test(change.left),
    followsDeterminer: /\b(an?|the|this|that|its|his|her|my|your|their|our) $/i.test(change.left),
    endsClause: /^\s*([,.;:!?]|$)/.test(change.right),
    repeatsWord: `${change.left} ${change.right}`
      .toLowerCase()
      .split(/\P{L}+/u)
      .includes(after),
    breaksCompound: compoundsWith(change, before) > compoundsWith(change, after),
    makesCompound: compoundsWith(change, after) > 0,
  };
}

export function articleFor(words: string): string {
  return indefinite(words.toLowerCase(), { articleOnly: true });
}

const RELATIONS = [
  'listed',
  'listedBack',
  'listedBeside',
  'oldSense',
  'newSense',
  'bothSenses',
  'near',
  'broader',
  'narrower',
  'cosine',
] as const;
type Relation = ReturnType<typeof relationOf>;

function relationOf(old: Reading, fresh: Reading, vectors: WordVectors) {
  const [oldSenses, newSenses] = [sensesOf(old), sensesOf(fresh)];
  const shareIn = (senses: Sense[], synset: Synset) =>
    senses.find((sense) => sense.synset === synset)?.share ?? 0;
  const linked = (from: Sense[], to: Sense[], targetsOf: (synset: Synset) => Synset[]) =>
    Math.sqrt(
      sum(
        from.flatMap(({ synset, share }) => targetsOf(synset).map((target) => share * shareIn(to, target))),
      ),
    );
  const covered = (senses: Sense[], others: Sense[]) =>
    sum(senses.map(({ synset, share }) => (shareIn(others, synset) ? share : 0)));
  const strengths: Record<(typeof RELATIONS)[number], number> = {
    listed: replacementsOf(old).get(fresh.lemma) ?? 0,
    listedBack: replacementsOf(fresh).get(old.lemma) ?? 0,
    listedBeside: Math.log1p(
      sum(
        entriesWith(old).map(
          ({ replacements }) => (replacements.get(old.lemma) ?? 0) * (replacements.get(fresh.lemma) ?? 0),
        ),
      ),
    ),
    oldSense: covered(oldSenses, newSenses),
    newSense: covered(newSenses, oldSenses),
    bothSenses: linked(oldSenses, newSenses, (synset) => [synset]),
    near: linked(oldSenses, newSenses, ({ near }) => near),
    broader: linked(oldSenses, newSenses, ({ broader }) => broader),
    narrower: linked(newSenses, oldSenses, ({ broader }) => broader),
    cosine: vectors.similarity(old.lemma, fresh.lemma) ?? 0,
  };
  return {
    old,
    fresh,
    strengths,
    closeness: 2 * strengths.listed + strengths.listedBack + strengths.bothSenses + strengths.cosine,
  };
}

/** The share of a word's uses that are this reading's part of speech. */
function usageOf(reading: Reading, all: Reading[]): number {
  const uses = (each: Reading) => 0.5 + sum(sensesOf(each).map(({ count }) => count));
  return sum(all.filter(({ pos }) => pos === reading.pos).map(uses)) / sum(all.map(uses));
}

/** How many set phrases, such as "credit card", the words form with a neighbour. */
function compoundsWith({ left, right }: Change, words: string): number {
  const [previous, next] = [/[a-z]+[ -]$/i.exec(left)?.[0], /^[ -][a-z]+/i.exec(right)?.[0]];
  const phrases = [previous && previous + words, next && words + next];
  return phrases.filter((phrase) => phrase && readingsOf(phrase.toLowerCase()).length > 0).length;
}
