import { distance } from 'fastest-levenshtein';
import { defined } from '../../errors';
import { spellsSame } from '../../models/labelNames';
import { plural } from '../../numbers';
import { shortName } from '../../text/excerpts';
import type { Corpus } from '../corpus/corpus';
import { neighbourOf } from '../corpus/neighbours';
import type { Entry, Surroundings } from '../corpus/rowIndex';
import { type Asked, wholeOf } from './againstReference';
import type { RowFlag } from './flags';

/** The share of their characters that near-copies have in common. */
const NEAR_COPY = 0.92;
const COMPARED_NEIGHBOURS = 5;
/** Edit distance takes quadratic time, so of long texts only the start is compared, and the lengths. */
const COMPARED_CHARACTERS = 2000;

interface Copy extends Asked {
  key: string;
}

/** The row's text again in its own file, with a label that does not differ. `place` is the row's own. */
export function duplicateOf(corpus: Corpus, surroundings: Surroundings, asked: Copy, place?: number): RowFlag {
  const others = copiesOf(corpus, asked.key, place).filter((other) => agree(asked.label, corpus.labelAt(other)));
  const [first] = others;
  if (first !== undefined) {
    const more = others.length > 1 ? ` and ${plural(others.length - 1, 'other row')}` : '';
    return raised(asked, 1, `The same as ${corpus.placeOf(first)}${more}.`);
  }
  // Close texts with different labels are a useful contrast.
  const neighbours = surroundings.neighbours.filter(({ item }) => agree(asked.label, item.label));
  return nearCopy(corpus, neighbours, asked, 'Nearly the same as');
}

/** The row's text again in its own file, with another label. */
export function conflictOf(corpus: Corpus, asked: Copy, place?: number): RowFlag {
  const other = copiesOf(corpus, asked.key, place).find((each) => !agree(asked.label, corpus.labelAt(each)));
  if (other === undefined) return { score: 0, flagged: false };
  const [own, its] = [asked.label, corpus.labelAt(other)].map((label) => shortName(defined(label)));
  return raised(asked, 1, `Labelled ${own ?? ''} here, but the same text is labelled ${its ?? ''} at ${corpus.placeOf(other)}.`);
}

/** The row's text in the reference, so that a model trained on that has seen it. */
export function leakOf(reference: Corpus, surroundings: Surroundings, asked: Copy): RowFlag {
  const [place] = copiesOf(reference, asked.key);
  if (place === undefined)
    return nearCopy(reference, surroundings.neighbours, asked, 'The reference has nearly this text at');
  const label = reference.labelAt(place);
  const differently = agree(asked.label, label) ? '' : `, labelled ${shortName(defined(label))}`;
  return raised(asked, 1, `The reference has this text too, at ${reference.placeOf(place)}${differently}.`);
}

/** A few are enough to name, and a file may have one text thousands of times. */
function copiesOf(corpus: Corpus, key: string, except?: number): number[] {
  return (corpus.distinct.get(key)?.places ?? []).filter((place) => place !== except);
}

function nearCopy(corpus: Corpus, neighbours: Surroundings['neighbours'], asked: Copy, opening: string): RowFlag {
  const [best] = neighbours
    .slice(0, COMPARED_NEIGHBOURS)
    .map((near) => ({ near, score: likenessOf(asked, near.item) }))
    .sort((a, b) => b.score - a.score);
  if (!best || best.score < NEAR_COPY) return { score: best?.score ?? 0, flagged: false };
  const twin = neighbourOf(corpus, best.near);
  return { ...raised(asked, best.score, `${opening} ${twin.place}: "${shortName(twin.text)}"`), nearest: [twin] };
}

/** Of a pair, that of the texts that differ more: rows often share a long context. */
function likenessOf(asked: Copy, entry: Entry): number {
  const others = entry.key.split('\n');
  const likenesses = asked.key.split('\n').map((part, index) => {
    const lengths = [part.length, others[index]?.length ?? 0];
    const [a = '', b = ''] = [part, others[index]].map((text) => text?.slice(0, COMPARED_CHARACTERS));
    return Math.min(1 - distance(a, b) / Math.max(a.length, b.length), Math.min(...lengths) / Math.max(...lengths));
  });
  return Math.min(...likenesses);
}

function agree(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || spellsSame(a, b);
}

function raised({ text }: Asked, score: number, reason: string): RowFlag {
  return { score, flagged: true, reason, span: wholeOf(text) };
}
