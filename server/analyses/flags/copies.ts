import { distance } from 'fastest-levenshtein';
import { defined } from '../../errors';
import { labelKey } from '../../models/distinctRows';
import { plural, sum } from '../../numbers';
import { shortName } from '../../text/excerpts';
import type { Corpus } from '../corpus/corpus';
import { neighbourOf } from '../corpus/neighbours';
import type { Entry, Surroundings } from '../corpus/rowIndex';
import { type Asked, wholeOf } from './againstReference';
import type { RowFlag } from './flags';

/** The share of their characters that near-copies have in common. */
const NEAR_COPY = 0.92;
const COMPARED_NEIGHBOURS = 5;
const PLACES_NAMED = 3;
/** Edit distance takes quadratic time, so of long texts only the start, the middle, the end and the lengths are compared. */
const COMPARED_CHARACTERS = 2000;

export interface Copy extends Asked {
  key: string;
}

/** The row's text again in its own file, with a label that does not differ. Every copy is told the same. */
export function duplicateOf(corpus: Corpus, surroundings: Surroundings, asked: Copy): RowFlag {
  const alike = copiesOf(corpus, asked).filter(({ label }) => agree(asked.label, label));
  const rows = sum(alike.map(({ places }) => places.length));
  if (rows > 1) {
    const first = alike
      .flatMap(({ places }) => places.slice(0, PLACES_NAMED))
      .sort((a, b) => a - b)
      .slice(0, PLACES_NAMED);
    const named = first.map((place) => corpus.placeOf(place)).join(', ');
    return raised(
      asked,
      1,
      `${plural(rows, 'row')} have this text: ${named}${rows > PLACES_NAMED ? ' and more' : ''}.`,
    );
  }
  // Close texts with different labels are a useful contrast.
  const neighbours = surroundings.neighbours.filter(({ item }) => agree(asked.label, item.label));
  return nearCopy(corpus, neighbours, asked, 'Nearly the same as');
}

/** The row's text again in its own file, with another label. */
export function conflictOf(corpus: Corpus, asked: Copy): RowFlag {
  const other = copiesOf(corpus, asked).find(({ label }) => !agree(asked.label, label));
  if (!other) return { score: 0, flagged: false };
  const [own = '', its = ''] = [asked, other].map(({ label }) => shortName(defined(label)));
  const place = corpus.placeOf(defined(other.places[0]));
  return raised(asked, 1, `Labelled ${own} here, but the same text is labelled ${its} at ${place}.`);
}

/** The row's text in the reference, so that a model trained on that has seen it. */
export function leakOf(reference: Corpus, surroundings: Surroundings, asked: Copy): RowFlag {
  const [copy] = copiesOf(reference, asked);
  if (!copy)
    return nearCopy(reference, surroundings.neighbours, asked, 'The reference has nearly this text at');
  const place = reference.placeOf(defined(copy.places[0]));
  const differently = agree(asked.label, copy.label) ? '' : `, labelled ${shortName(defined(copy.label))}`;
  return raised(asked, 1, `The reference has this text too, at ${place}${differently}.`);
}

function copiesOf(corpus: Corpus, { key }: Copy) {
  return corpus.distinct.get(key)?.copies ?? [];
}

function nearCopy(
  corpus: Corpus,
  neighbours: Surroundings['neighbours'],
  asked: Copy,
  opening: string,
): RowFlag {
  const [best] = neighbours
    .slice(0, COMPARED_NEIGHBOURS)
    .map((near) => ({ near, score: likenessOf(asked, near.item) }))
    .sort((a, b) => b.score - a.score);
  if (!best || best.score < NEAR_COPY) return { score: best?.score ?? 0, flagged: false };
  const twin = neighbourOf(corpus, best.near);
  return {
    ...raised(asked, best.score, `${opening} ${twin.place}: "${shortName(twin.text)}"`),
    nearest: [twin],
  };
}

/** Of a pair, that of the texts that differ more: rows often share a long context. */
function likenessOf(asked: Copy, entry: Entry): number {
  const others = entry.key.split('\n');
  return Math.min(...asked.key.split('\n').map((part, index) => likenessOfTexts(part, others[index] ?? '')));
}

function likenessOfTexts(a: string, b: string): number {
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  if (longer <= COMPARED_CHARACTERS) return 1 - distance(a, b) / longer;
  const stretches = [0, 0.5, 1].map((share) => {
    const stretchOf = (text: string) =>
      text.slice(Math.max(0, share * (text.length - COMPARED_CHARACTERS))).slice(0, COMPARED_CHARACTERS);
    return likenessOfTexts(stretchOf(a), stretchOf(b));
  });
  return Math.min(shorter / longer, ...stretches);
}

function agree(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || labelKey(a) === labelKey(b);
}

function raised({ text }: Asked, score: number, reason: string): RowFlag {
  return { score, flagged: true, reason, span: wholeOf(text) };
}
