import { defined } from '../../errors';
import { STOP_WORDS } from '../../language/stopWords';
import { addScaled, cosine, mean, median, peak, sigmoid, sum } from '../../numbers';
import type { Span } from '../../text/spans';
import { lettersOf } from '../../text/words';
import type { RowIndex, Surroundings } from '../corpus/rowIndex';

const NEAREST = 5;
const VOTERS = 10;
/** In a short text, one unfamiliar word counts for less than its share. */
const RARITY_PRIOR = 8;
/** Of each sign, once it is standardised. They were set on CLINC150's validation split and on held-out intents. */
const WEIGHTS = { distance: 1, fromLabel: 1, fromCentredLabel: 0.5, unfamiliar: 0.3, discord: 0.2 };
/** A text with a paraphrase among the rows belongs, however far it is from the rest. This only ever lowers a score. */
const PARAPHRASE = { cosine: 0.8, excuse: 60 };
/** Rows this many median deviations out are no ordinary ones, and must not use up the false alarms that are allowed. */
const FENCE = 9;
const SIGNS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];

/** NaN for one that needs labels, if no row nearby has one. */
type Signs = Record<keyof typeof WEIGHTS, number>;

/** With fewer, no text can be told to be among that share of the most unusual. */
export function rowsNeededFor(falseAlarmRate: number): number {
  return Math.max(2 * VOTERS, Math.ceil(1 / falseAlarmRate));
}

/** Gives the share of the index's own rows that are less unusual than a text. */
export async function unusualnessIn(index: RowIndex): Promise<(surroundings: Surroundings) => number> {
  const rankOf = await index.calibration(signsOf, ranking);
  return (surroundings) => {
    const closeness = (surroundings.neighbours[0]?.similarity ?? 0) - PARAPHRASE.cosine;
    return rankOf(signsOf(surroundings), PARAPHRASE.excuse * Math.max(0, closeness));
  };
}

function signsOf(surroundings: Surroundings): Signs {
  const { vector, terms, neighbours, all, withLabel } = surroundings;
  const labels = neighbours.flatMap(({ item }) => item.label ?? []).slice(0, VOTERS);
  const centres = [...new Set(labels)].flatMap((label) => withLabel(label)?.mean() ?? []);
  const middle = all.mean();
  const centred = (point: Float32Array) => {
    const offset = point.slice();
    addScaled(offset, middle, -1);
    return offset;
  };
  const offset = centred(vector);
  const farFrom = (cosines: number[]) => (cosines.length > 0 ? -peak(cosines) : NaN);
  const unfamiliar = terms.filter((term) => isUnfamiliar(term, surroundings));
  const rarityOf = (some: readonly string[]) => sum(some.map((term) => rarityIn(surroundings, term)));
  return {
    distance: -mean(neighbours.slice(0, NEAREST).map(({ similarity }) => similarity)),
    fromLabel: farFrom(centres.map((centre) => cosine(vector, centre))),
    fromCentredLabel: farFrom(centres.map((centre) => cosine(offset, centred(centre)))),
    unfamiliar: rarityOf(unfamiliar) / (rarityOf(terms) + RARITY_PRIOR),
    discord: mean(labels.map((label) => Number(label !== labels[0]))),
  };
}

function ranking(usual: Signs[]): (signs: Signs, excuse: number) => number {
  const terms = SIGNS.map((sign) => {
    const values = usual.map((signs) => signs[sign]).filter(Number.isFinite);
    const centre = mean(values);
    const spread = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
    // A sign on which the rows do not differ says nothing: with one label, the centred one is rounding error.
    return (signs: Signs) => (spread > 1e-6 && (WEIGHTS[sign] * (signs[sign] - centre)) / spread) || 0;
  });
  const totalOf = (signs: Signs) => sum(terms.map((term) => term(signs)));
  const all = usual.map(totalOf);
  const middle = median(all);
  const fence = middle + FENCE * median(all.map((total) => Math.abs(total - middle)));
  const totals = all.map((total) => Math.min(total, fence));
  return (signs, excuse) => {
    const total = totalOf(signs) - excuse;
    // A row of the sample does not outrank itself. The fraction keeps texts of one rank in order.
    const notAbove = totals.filter((other) => other <= total + 1e-4).length;
    return (notAbove + sigmoid(total / 8) / 100) / (totals.length + 1);
  };
}

/** The run of words that no similar row has and that are rarest in the reference. Stop words do not break a run. */
export function strangestPart(text: string, surroundings: Surroundings): Span | undefined {
  const runs: (Span & { rarity: number })[] = [];
  let isOpen = false;
  for (const { text: word, start, end } of lettersOf(text)) {
    const term = word.toLowerCase();
    if (STOP_WORDS.has(term)) continue;
    const isStrange = isUnfamiliar(term, surroundings);
    if (isStrange) {
      if (!isOpen) runs.push({ start, end, rarity: 0 });
      const run = defined(runs.at(-1));
      Object.assign(run, { end, rarity: run.rarity + rarityIn(surroundings, term) });
    }
    isOpen = isStrange;
  }
  const [strangest] = runs.sort((a, b) => b.rarity - a.rarity);
  if (!strangest) return undefined;
  const ending = /^['’]\p{L}+/u.exec(text.slice(strangest.end))?.[0] ?? '';
  return { start: strangest.start, end: strangest.end + ending.length };
}

function isUnfamiliar(term: string, { neighbours }: Surroundings): boolean {
  return !neighbours.some(({ item }) => item.terms.includes(term));
}

function rarityIn({ all }: Surroundings, term: string): number {
  return Math.log((all.size + 1) / (all.textsWith(term) + 1));
}
