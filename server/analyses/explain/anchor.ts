// Anchors: Ribeiro, Singh and Guestrin (2018), "Anchors: High-Precision Model-Agnostic Explanations".
import { beta } from 'jstat';
import { NEAR_MISS } from '../../attack/driver';
import { chunked, lazy } from '../../collections';
import { defined } from '../../errors';
import { everydayWords, frequencyOf } from '../../language/frequencies';
import { type ModelOutput, refusalIn } from '../../models/model';
import { mean, plural } from '../../numbers';
import { casedLike } from '../../text/casing';
import { variantOf } from '../../text/edits';
import { passagesOf } from '../../text/passages';
import { Random } from '../../text/random';
import { contains } from '../../text/spans';
import { compoundsOf, type Word } from '../../text/words';
import { type Baseline, keepsAnswer } from './baseline';

const PRECISION = 0.95;
/** An anchor that fails its test grows, and is tested again. The tests share one 5% chance of a false bound. */
const TESTS = 3;
const RISK_A_TEST = 0.05 / TESTS;
/** With one of these lost, the bound is still over `PRECISION`. */
const FRESH_SAMPLES = 120;
/** The search pauses for a test once this many of its samples have the anchor, and none of them is risky. */
const CLEAN_SAMPLES = 32;
const MAX_SEARCH_SAMPLES = 400;
/** `least` is for an answer that is never lost. */
export const ANCHOR_QUERIES = {
  least: CLEAN_SAMPLES + FRESH_SAMPLES,
  most: MAX_SEARCH_SAMPLES + TESTS * FRESH_SAMPLES,
};
/** A long text has fewer samples in its search, so that they hold about this many words. */
const MAX_SEARCH_WORDS = 30_000;
const BATCH = 16;
const COMMON_WORDS = 1000;
/** A longer text is anchored by the sentence. */
const MAX_WORDS = 60;

export interface Anchor {
  /** In the text's order. There are none if no word is needed, or if `isWholeText`. */
  parts: Word[];
  unit: 'word' | 'sentence';
  /** Whether nothing short of the whole text was found to hold the answer. */
  isWholeText: boolean;
  /** Of samples that had no part in choosing it. `lowerBound` is Clopper and Pearson's, with 95% confidence. */
  measured?: { samples: number; held: number; precision: number; lowerBound: number };
  /** Whether that bound is 95% or more. */
  isConfirmed: boolean;
  summary: string;
}

interface Unit extends Word {
  words: Word[];
}

interface Sample {
  replaced: ReadonlySet<Unit>;
  text: string;
}

const commonWords = lazy(() =>
  [...everydayWords()]
    .filter((word) => /^[a-z]{2,}$/.test(word))
    .map((word) => ({ word, frequency: frequencyOf(word) }))
    .sort((a, b) => b.frequency - a.frequency)
    .slice(0, COMMON_WORDS)
    .map(({ word }) => word),
);

export async function anchorOf(baseline: Baseline): Promise<Anchor> {
  const { subject, seed = 0, isOpen } = baseline;
  const { text, field } = subject;
  const words = compoundsOf(text).filter(isOpen);
  const unit = words.length > MAX_WORDS ? 'sentence' : 'word';
  const units = (unit === 'word' ? words : passagesOf(text))
    .map(({ start, end }) => ({
      ...{ start, end, text: text.slice(start, end) },
      words: words.filter((word) => contains({ start, end }, word)),
    }))
    .filter((each) => each.words.length > 0);

  const random = new Random(seed, text);
  const draw = (anchor: Unit[], count: number) =>
    Array.from({ length: count }, (): Sample => {
      const replaced = units.filter((each) => !anchor.includes(each) && random.fraction() < 0.5);
      const edits = replaced
        .flatMap((each) => each.words)
        .map(({ start, end, text: word }) => {
          return {
            start,
            end,
            field,
            kind: 'probe',
            replacement: casedLike(word, random.pick(commonWords())),
          };
        });
      return { replaced: new Set(replaced), text: variantOf(text, edits).text };
    });

  const search = new AnchorSearch(
    baseline,
    units,
    draw,
    Math.min(MAX_SEARCH_SAMPLES, MAX_SEARCH_WORDS / words.length),
  );
  const { anchor } = search;
  let lost: Sample[] = [];
  for (let test = 1; test <= TESTS; test++) {
    await search.growAgainst(lost);
    if (test === 1 && search.prune()) await search.growAgainst([]);
    const mayGrow = test < TESTS && search.hasRoom;
    lost = [];
    // A test that has failed need not be finished, unless it is the one to be reported.
    for (const samples of chunked(draw(anchor, FRESH_SAMPLES), mayGrow ? 2 * BATCH : FRESH_SAMPLES))
      if (boundAfter(lost.length) >= PRECISION) lost.push(...(await lostAmong(baseline, samples)));
    if (!mayGrow || boundAfter(lost.length) >= PRECISION) break;
  }

  const [held, lowerBound] = [FRESH_SAMPLES - lost.length, boundAfter(lost.length)];
  const isConfirmed = lowerBound >= PRECISION;
  if (!isConfirmed && !search.hasRoom)
    return {
      parts: [],
      unit,
      isWholeText: true,
      isConfirmed,
      summary: 'No anchor was found short of the whole text.',
    };
  const found = {
    parts: units
      .filter((each) => anchor.includes(each))
      .map(({ start, end, text }) => ({ start, end, text })),
    unit,
    isWholeText: false,
    measured: { samples: FRESH_SAMPLES, held, precision: held / FRESH_SAMPLES, lowerBound },
    isConfirmed,
  } as const;
  return { ...found, summary: summaryOf(found) };
}

function boundAfter(losses: number): number {
  return losses === FRESH_SAMPLES ? 0 : beta.inv(RISK_A_TEST, FRESH_SAMPLES - losses, losses + 1);
}

/** Adds one unit at a time: the one whose replacement best accounts for the samples that lose the answer, or nearly do. */
class AnchorSearch {
  readonly anchor: Unit[] = [];
  /** How much nearer to another answer the samples are that replace each unit. */
  private readonly harms = new Map<Unit, number>();
  /** The risky samples that the anchor's units were blamed for. */
  private readonly evidence: Sample[] = [];
  /** The samples that keep the anchor. */
  private pool: (Sample & { isRisky: boolean })[] = [];

  constructor(
    private readonly baseline: Baseline,
    private readonly units: Unit[],
    private readonly draw: (anchor: Unit[], count: number) => Sample[],
    private budget: number,
  ) {}

  /** Whether it would still be short of the whole text with one more unit. */
  get hasRoom(): boolean {
    return this.anchor.length + 1 < this.units.length;
  }

  /** Until neither `lost` nor any other sample speaks against the anchor. */
  async growAgainst(lost: Sample[]): Promise<void> {
    this.pool.push(...lost.map((sample) => ({ ...sample, isRisky: true })));
    while (this.hasRoom) {
      const risky = this.pool.filter(({ isRisky }) => isRisky);
      if (this.budget > 0 && this.pool.length < (risky.length > 0 ? BATCH : CLEAN_SAMPLES))
        await this.sample();
      else if (risky.length > 0) this.addCulpritOf(risky);
      else return;
    }
  }

  /** Drops the units that were blamed for what others account for. If there were any, it needs new samples. */
  prune(): boolean {
    const { anchor, evidence } = this;
    const { length } = anchor;
    for (const unit of [...anchor]) {
      const isAloneIn = ({ replaced }: Sample) =>
        anchor.every((each) => replaced.has(each) === (each === unit));
      if (!evidence.some(isAloneIn)) anchor.splice(anchor.indexOf(unit), 1);
    }
    if (anchor.length < length) this.pool = [];
    return anchor.length < length;
  }

  private addCulpritOf(risky: Sample[]): void {
    const blameOf = (unit: Unit) =>
      risky.filter(({ replaced }) => replaced.has(unit)).length *
      Math.max(Number.EPSILON, this.harms.get(unit) ?? 0);
    const culprit = this.units
      .filter((unit) => !this.anchor.includes(unit))
      .reduce((a, b) => (blameOf(b) > blameOf(a) ? b : a));
    this.evidence.push(...risky.filter(({ replaced }) => replaced.has(culprit)));
    this.anchor.push(culprit);
    this.pool = this.pool.filter(({ replaced }) => !replaced.has(culprit));
  }

  private async sample(): Promise<void> {
    const { model, subject, output, change, scheduling } = this.baseline;
    const samples = this.draw(this.anchor, BATCH);
    const texts = samples.map(({ text }) => text);
    const outputs = await model.predict(texts, { ...scheduling, subject, approximate: true });
    const margins = outputs.map((each) => (refusalIn(each) ? NEAR_MISS : change(each).margin));
    const usual = mean(margins);
    // A near miss is a sign of losses that a few samples would not show.
    const riskyFrom = Math.max(-NEAR_MISS, change(output).margin / 4);
    samples.forEach((sample, index) => {
      const margin = defined(margins[index]);
      for (const unit of sample.replaced) this.harms.set(unit, (this.harms.get(unit) ?? 0) + margin - usual);
      this.pool.push({ ...sample, isRisky: sample.replaced.size > 0 && margin > riskyFrom });
    });
    this.budget -= BATCH;
  }
}

/** As in an attack, an answer that is lost, or nearly, is asked again at full precision. */
async function lostAmong(baseline: Baseline, samples: Sample[]): Promise<Sample[]> {
  const { model, subject, change, scheduling } = baseline;
  const among = async (some: Sample[], approximate: boolean, test: (output: ModelOutput) => boolean) => {
    const outputs = await model.predict(
      some.map(({ text }) => text),
      { ...scheduling, subject, approximate },
    );
    return some.filter((_, index) => test(defined(outputs[index])));
  };
  const isLost = (output: ModelOutput) => !keepsAnswer(baseline, output);
  const doubtful = await among(
    samples,
    true,
    (output) => isLost(output) || change(output).margin > -NEAR_MISS,
  );
  return among(doubtful, false, isLost);
}

function summaryOf({ parts, unit, measured, isConfirmed }: Required<Omit<Anchor, 'summary'>>): string {
  const { held, samples, lowerBound } = measured;
  const replacement = unit === 'word' ? 'a random common word' : 'random common words';
  const kept =
    parts.length > 0 ? `With ${plural(parts.length, unit)} kept, and each other` : `With each ${unit}`;
  return [
    isConfirmed && parts.length === 0 && `No particular ${unit} is needed.`,
    `${kept} replaced half the time by ${replacement}, the answer held in ${held} of ${samples} fresh samples:`,
    `at least ${Math.floor(100 * lowerBound)}%, with 95% confidence.`,
    !isConfirmed && 'That does not confirm an anchor, which takes 95%.',
  ]
    .filter(Boolean)
    .join(' ');
}
