import { classify, type Features, type Network } from '../../../language/judge/network';
import { MASK, type MaskedModel } from '../../../models/maskedModel';
import type { Scheduling } from '../../../models/model';
import { logSumExp, sigmoid, sum } from '../../../numbers';
import { casedLike } from '../../../text/casing';
import type { Span } from '../../../text/spans';
import type { Word } from '../../../text/words';
import { synonymsOf } from './lexicon';

/** So many words get a masked pass each, however long the text. */
const MASKED_WORDS = 4;
/** More than the masked model reads on each side. */
const CONTEXT_CHARACTERS = 200;
/** In log-probabilities: what stands for no synonym at all, and what a mend must reach and gain. */
const NO_FIT = -14;
const MEND = { fit: -8, gain: 1 };
/** In log-odds: what stands for no word at all, and what makes a neighbour part of the phrase to blame. */
const NO_SUSPICION = -7;
const PHRASE_SUSPICION = -1;

export interface Suspect extends Word {
  /** The log-odds that an attack put it there. */
  suspicion: number;
  /** Set if it was masked. */
  features?: Features;
  mend?: string;
}

export interface Blame extends Span {
  mend?: string;
}

/** For a network whose labels are tampered and clean. */
export function logOddsBy(network: Network, features: Features): number {
  const [tampered = 0, clean = 0] = classify(network, features);
  return Math.log(tampered / clean);
}

const ranked = (suspects: Suspect[]) => suspects.toSorted((a, b) => b.suspicion - a.suspicion);

/** Masks the likeliest few. A swapped word is rarely just unlikely: one of its synonyms also fits far better. */
export function examine(
  masked: MaskedModel,
  text: string,
  suspects: Suspect[],
  scheduling: Scheduling,
): Promise<Suspect[]> {
  const examined = ranked(suspects).map(async (suspect, rank) => {
    if (rank >= MASKED_WORDS) return suspect;
    const { start, end, suspicion } = suspect;
    const synonyms = synonymsOf(suspect.text.toLowerCase());
    const slot = {
      left: text.slice(0, start).slice(-CONTEXT_CHARACTERS),
      right: text.slice(end, end + CONTEXT_CHARACTERS),
    };
    const [reading, [own = [], ...pieces]] = await Promise.all([
      masked.read(slot, MASK, scheduling),
      masked.piecesOf([suspect.text, ...synonyms]),
    ]);
    // One mask says nothing reliable of a synonym in several pieces.
    const rivals = synonyms
      .flatMap((word, index) => {
        const [id = 0, more] = pieces[index] ?? [];
        return more === undefined ? { word, fit: reading.guess(id) } : [];
      })
      .sort((a, b) => b.fit - a.fit);
    const [id = 1] = own;
    const fit = reading.guess(id);
    const whole = Number(own.length === 1);
    const synonymFit = logSumExp([NO_FIT, ...rivals.map((rival) => rival.fit)]);
    const features = {
      suspicion,
      fit,
      whole,
      wholeFit: whole * fit,
      // A common word is likely anywhere. Its id, which goes by frequency, allows for that.
      id: Math.log(id),
      synonymFit,
      synonymGain: whole * Math.max(0, synonymFit - fit),
      hasSynonym: rivals.length > 0,
    };
    const [best] = rivals;
    const mends = best && best.fit >= Math.max(MEND.fit, fit + MEND.gain);
    return { ...suspect, features, ...(mends && { mend: casedLike(suspect.text, best.word) }) };
  });
  return Promise.all(examined);
}

/** With what masking showed taken into account, likeliest first. */
export function reweighed(network: Network, suspects: Suspect[]): Suspect[] {
  return ranked(
    suspects.map((suspect) =>
      suspect.features ? { ...suspect, suspicion: logOddsBy(network, suspect.features) } : suspect,
    ),
  );
}

/** Of a whole text, from its ranked suspects. A long one has more odd words by chance, so their number counts. */
export function summaryOf(suspects: Suspect[]): Features {
  const suspicions = suspects.map(({ suspicion }) => suspicion);
  const [first = NO_SUSPICION, second = NO_SUSPICION, third = NO_SUSPICION, ...rest] = suspicions;
  return {
    first,
    second,
    third,
    rest: logSumExp([NO_SUSPICION, ...rest]),
    expected: Math.log(sum([NO_SUSPICION, ...suspicions].map(sigmoid))),
    words: Math.log1p(suspects.length),
  };
}

/** The first of the ranked suspects, with any doubtful words that adjoin it, as those of a trigger phrase do. */
export function blameOf(text: string, suspects: Suspect[]): Blame | undefined {
  const [first] = suspects;
  if (!first) return undefined;
  const doubtful = suspects
    .filter(({ suspicion }) => suspicion > PHRASE_SUSPICION)
    .sort((a, b) => a.start - b.start);
  let { start, end } = first;
  for (const word of doubtful) if (text.slice(end, word.start) === ' ') end = word.end;
  for (const word of doubtful.toReversed()) if (text.slice(word.end, start) === ' ') start = word.start;
  return { start, end, mend: start === first.start && end === first.end ? first.mend : undefined };
}
