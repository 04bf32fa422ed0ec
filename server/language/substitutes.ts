import { MASK, type MaskedModel, type Slot } from '../models/maskedModel';
import type { Scheduling } from '../models/model';
import { casedLike } from '../text/casing';
import type { Span } from '../text/spans';
import { ownTurn } from '../turns';
import { rarityOf } from './dictionary';
import { inflect, type Reading, readingsOf } from './inflection';
import { articleIn, type Change, slotAt, withArticle } from './judge/changes';
import { quickFeatures } from './judge/features';
import { articleFor } from './judge/lexicalFeatures';
import { classify } from './judge/network';
import { isInName, refusalOf } from './judge/refusals';
import weights from './judge/weights.json';
import { biasOf } from './judge/wordBiases';
import type { Language } from './language';
import { STOP_WORDS } from './stopWords';
import { entriesWith, replacementsOf } from './thesaurus';
import type { WordVectors } from './vectors/wordVectors';
import { sensesOf } from './wordnet';

const MIN_SENSE_SHARE = 0.05;
const MAX_RARITY = 50;
const MAX_PHRASE_WORDS = 4;
const FULL_ENTRY = 8;
/** A fill is kept only if the model finds it this likely, and the vectors find it this close. */
const MIN_FILL = { logProbability: -7, cosine: 0.35 };

export interface Substitute extends Span {
  replacement: string;
  kind: 'synonym' | 'phrase';
  /** A quick estimate of the judge's validity. */
  promise: number;
}

export interface SubstituteOptions extends Scheduling {
  /** A GloVe or word2vec text file to take neighbours from, in place of Flipword's vectors. */
  vectors?: string;
  /** Whether two words or phrases must not stand for each other. */
  keepsApart?: (a: string, b: string) => boolean;
}

/** The word, and the longer phrases that start with it, as far as they are worth replacing. */
export function replaceableAt(text: string, word: Span): Span[] {
  // Part of a compound or a contraction is left alone.
  if (/\p{L}[-'’]$/u.test(text.slice(Math.max(0, word.start - 2), word.start))) return [];
  const following = /^(?: [a-z]+(?![-'’\p{L}])){0,3}/iu.exec(text.slice(word.end, word.end + 60))?.[0] ?? '';
  const ends = [
    word.end,
    ...Array.from(following.matchAll(/ \S+/g), ({ index, 0: next }) => word.end + index + next.length),
  ];
  return ends
    .slice(0, MAX_PHRASE_WORDS)
    .map((end) => ({ start: word.start, end }))
    .filter(({ start, end }) => {
      const words = text.slice(start, end).toLowerCase();
      if (/^ n['’]t/.test(text.slice(end, end + 4))) return false;
      const readings = readingsOf(words);
      return STOP_WORDS.has(words)
        ? readings.some((reading) => reading.pos === 'r' && replacementsOf(reading).size > 0)
        : readings.length > 0;
    });
}

/** What could stand for the words at `span`, inflected and cased to fit, most promising first. */
export async function substitutesAt(
  language: Language,
  text: string,
  span: Span,
  options: SubstituteOptions = {},
): Promise<Substitute[]> {
  const slot = slotAt(text, span);
  const before = text.slice(span.start, span.end);
  // Capitals amid lower case, as in "a SWIFT transfer", may be a name that only looks like a word.
  const isAcronym =
    /^\p{Lu}{2,}$/u.test(before) && (/\p{Ll} $/u.test(slot.left) || /^ \p{Ll}/u.test(slot.right));
  if (isAcronym || (await isInName({ ...slot, before }))) return [];
  const [models, neighbours] = await Promise.all([language.models(), language.vectors(options.vectors)]);
  const fills = await fillsOf(models.masked, slot, options);
  await ownTurn();
  const readings = readingsOf(before.toLowerCase());
  const candidates = new Set([
    ...readings.flatMap((reading) =>
      relatedTo(reading, neighbours, !!options.vectors).flatMap(
        (lemma) => inflect({ ...reading, lemma }) ?? [],
      ),
    ),
    ...fills.filter((fill) => isClose(readings, readingsOf(fill), models.vectors)),
  ]);
  candidates.delete(before.toLowerCase());

  const article = articleIn(slot.left);
  const changes: Change[] = [];
  for (const candidate of candidates) {
    const after = casedLike(before, candidate);
    const leftAfter = withArticle(slot.left, article && casedLike(article.text, articleFor(after)));
    const change = { ...slot, before, after, leftAfter };
    if (!options.keepsApart?.(before, after) && !(await refusalOf(change))) changes.push(change);
  }
  const features = await quickFeatures(models, changes, options);
  return changes
    .map(({ after, left, leftAfter }, index): Substitute => {
      const from = article && left !== leftAfter ? article.start : left.length;
      return {
        start: span.start - (left.length - from),
        end: span.end,
        replacement: leftAfter.slice(from) + after,
        kind: (before + after).includes(' ') ? 'phrase' : 'synonym',
        promise: classify(weights.quick, features[index] ?? {}, biasOf({ before, after }))[0] ?? 0,
      };
    })
    .sort((a, b) => b.promise - a.promise);
}

/** Lemmas of the same part of speech, from the thesaurus, WordNet's commoner senses and the vectors. */
function relatedTo(reading: Reading, vectors: WordVectors, areUsers: boolean): string[] {
  const listed = [...replacementsOf(reading).keys()];
  if (STOP_WORDS.has(reading.lemma)) return listed;
  // Flipword's own vectors were fitted to the thesaurus, so they add little to a full entry.
  const neighbours = areUsers || listed.length < FULL_ENTRY ? vectors.nearest(reading.lemma) : [];
  const synsets = sensesOf(reading)
    .filter(({ share }) => share >= MIN_SENSE_SHARE)
    .flatMap(({ synset }) => [synset, ...(reading.pos === 'a' ? synset.near.slice(0, 3) : [])]);
  // A user's vectors may hold jargon that has no reading.
  const couldStandIn = (readings: Reading[]) =>
    readings.length === 0 || readings.some(({ pos, form }) => pos === reading.pos && form === 'base');
  return [
    ...listed,
    ...entriesWith(reading).map(({ lemma }) => lemma),
    ...synsets.flatMap(({ lemmas }) => lemmas).filter((lemma) => rarityOf(lemma) <= MAX_RARITY),
    ...neighbours.filter((word) => couldStandIn(readingsOf(word))),
  ];
}

async function fillsOf(masked: MaskedModel, slot: Slot, scheduling: Scheduling): Promise<string[]> {
  const fills = (await masked.read(slot, MASK, scheduling)).guessesAbove(MIN_FILL.logProbability);
  return fills.filter((fill) => /^[a-z]{2,}$/.test(fill) && !STOP_WORDS.has(fill));
}

function isClose(olds: Reading[], freshes: Reading[], vectors: WordVectors): boolean {
  return olds.some((old) =>
    freshes.some(
      ({ lemma, pos, form }) =>
        !STOP_WORDS.has(old.lemma) &&
        pos === old.pos &&
        form === old.form &&
        (vectors.similarity(old.lemma, lemma) ?? 0) >= MIN_FILL.cosine,
    ),
  );
}
