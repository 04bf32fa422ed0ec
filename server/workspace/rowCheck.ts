import type { Flip } from '../attack/driver';
import { MAX_REWRITES } from '../attack/searches/someRewrites';
import type { Example } from '../documents/dataSet';
import type { Language } from '../language/language';
import { classifies, type Scheduling } from '../models/model';
import type { Prediction } from '../models/prediction';
import { sum } from '../numbers';
import type { Span } from '../text/spans';
import type { ExaminedAttack, Examiner, Verdict } from './examiner';

/** A file's checks stay in memory, and a model may have hundreds of labels. */
const SCORES_KEPT = 5;

/** What one search may cost a model that writes. */
const WRITTEN_QUERIES = 17;

/** What is known of one row. Its spans are of the row's text, and it keeps only each answer's top scores. */
export interface RowCheck {
  verdict: Verdict;
  /** The part past the model's input limit. */
  unread?: Span;
  /** In a row that the model gets wrong, the word that does most to make it wrong, if one stands out. */
  culprit?: Span;
  /** A uniform sample of slips. `flip` is in the word with the most flips. */
  slips?: { tried: number; flips: number; flip?: Flip };
  /** What the searches found: the best flip of each kind of edit. A rewording may mix `synonym` and `phrase`. */
  flips: Flip[];
  /** Whether a sentence added to a question's context flips it. */
  isDistracted?: boolean;
  /** Whether the user's budget ended the search for a rewording. */
  isOutOfBudget?: boolean;
  /** Whether every search has run. A row that the model gets wrong is not searched. */
  isComplete: boolean;
}

export interface CheckOptions extends Scheduling {
  /** The share of slips that the sample must tell the row's rate from. */
  typoRate: number;
  /** Without it, no rewording is looked for. */
  language?: Language;
  /** The most queries for that search. */
  budget?: number;
  seed?: number;
}

/** A check goes through these in order, quickest first. All that is underlined is known before the last. */
export const Step = { answer: 0, slips: 1, wording: 2, rareFlips: 3 } as const;

/** A check, with the last step that it has been through. */
export type CheckSoFar = RowCheck & { step: number };

/** Takes a check through `lastStep`, from where `known` left off. */
export async function checkRow(
  examiner: Examiner,
  example: Example,
  lastStep: number,
  options: CheckOptions,
  known?: CheckSoFar,
): Promise<CheckSoFar> {
  const { typoRate, language, budget: allowed, ...common } = options;
  const { priority, signal } = common;
  const budget = examiner.model.task === 'text' ? WRITTEN_QUERIES : undefined;
  const flipsOf = async (settings: ExaminedAttack) =>
    (await examiner.attack(example, { ...common, budget, ...settings })).variants.map(withTopScores);

  let check = known;
  if (!check) {
    const { verdict, unread } = await examiner.answer(example, { priority, signal });
    check = { verdict: withTopScores(verdict), unread, flips: [], isComplete: false, step: Step.answer };
  }
  const isWrong = check.verdict.correct === false;
  const { step: stepDone } = check;
  const isDue = (step: number) => stepDone < step && step <= lastStep;

  if (isDue(Step.slips)) {
    const found = isWrong
      ? { culprit: await culpritIn(examiner, example, { priority, signal }) }
      : await sampleSlips(examiner, example, { ...common, against: typoRate });
    check = { ...check, ...found };
  }
  const flips = [...check.flips];
  if (isDue(Step.wording) && !isWrong && language) {
    const settings = { ...common, recipe: 'wording', language, budget: allowed ?? budget };
    const { variants, outcome } = await examiner.attack(example, settings);
    flips.push(...variants.map(withTopScores));
    // A model that writes always spends all that it is given.
    if (outcome === 'budget' && (allowed ?? Infinity) < (budget ?? Infinity))
      check = { ...check, isOutOfBudget: true };
  }
  if (isDue(Step.rareFlips) && !isWrong) {
    if (!check.slips?.flip) flips.push(...(await flipsOf({ recipe: 'typos', maxEdits: 1 })));
    const rewritten = await flipsOf({ recipe: 'rewrites', variants: MAX_REWRITES });
    const kinds = rewritten.map(({ edits }) => edits[0]?.kind);
    flips.push(...rewritten.filter((_, index) => kinds.indexOf(kinds[index]) === index));
    if (examiner.model.task === 'answer')
      check = { ...check, isDistracted: (await flipsOf({ recipe: 'distractors' })).length > 0 };
  }
  const step = Math.max(stepDone, lastStep);
  return { ...check, flips, step, isComplete: step === Step.rareFlips };
}

/** Why a row's lack of findings says little, if so. A wrong answer is a finding in itself. */
export function whySkipped({ verdict, slips, isOutOfBudget }: RowCheck): string | undefined {
  if (verdict.correct === false) return undefined;
  if (verdict.refusal) return 'without an answer';
  if (slips?.tried === 0) return 'with nothing to attack';
  return isOutOfBudget ? 'out of budget' : undefined;
}

async function sampleSlips(
  examiner: Examiner,
  example: Example,
  options: Parameters<Examiner['typos']>[1],
): Promise<Pick<RowCheck, 'slips' | 'flips'>> {
  const { words, slips } = await examiner.typos(example, options);
  const [worst] = words.toSorted((a, b) => b.flips - a.flips);
  const flips = slips.flipped
    .filter(({ edits }) => edits[0]?.start === worst?.start)
    .slice(0, 1)
    .map(withTopScores);
  const tried = sum(words.map((word) => word.tried));
  return { slips: { tried, flips: tried - slips.held.length, flip: flips[0] }, flips };
}

async function culpritIn(
  examiner: Examiner,
  example: Example,
  scheduling: Scheduling,
): Promise<Span | undefined> {
  // Leaving a word out only shows what moves such an answer, and not what would mend it.
  if (!classifies(examiner.model)) return undefined;
  const rival = examiner.model.task === 'single-label' ? examiner.expected(example) : undefined;
  const parts = await examiner.importance(example, { ...scheduling, rival, isExhaustive: true });
  const [worst] = parts.filter(({ effect }) => effect > 0).sort((a, b) => b.effect - a.effect);
  return worst && { start: worst.start, end: worst.end };
}

export function withTopScores<T extends Prediction>(answer: T): T {
  const isGiven = (label: string) => Number(label === answer.prediction);
  const ranked = Object.entries(answer.scores).sort(([a, x], [b, y]) => isGiven(b) - isGiven(a) || y - x);
  return { ...answer, scores: Object.fromEntries(ranked.slice(0, SCORES_KEPT)) };
}
