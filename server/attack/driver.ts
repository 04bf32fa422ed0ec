import { defined } from '../errors';
import { type Model, type ModelOutput, refusalIn, type Scheduling, type Subject } from '../models/model';
import { type Prediction, predictionOf } from '../models/prediction';
import { editsWithin, type Variant, variantOf } from '../text/edits';
import type { Goal } from './goals';
import type { Query, Search, SearchSpace, Trial } from './parts';
import type { Change } from './progress';
import { askingFor, retried } from './steadiness';

/** An approximate answer this many logits short of the goal may meet it at full precision. */
export const NEAR_MISS = 1;

/** A variant that met the goal at full precision. Under another goal than a flip, `isFlip` may be false. */
export interface Flip extends Variant, Prediction, Change {
  /** The judge's score, in recipes that ask it. */
  validity?: number;
  /** Both texts of a pair, where `text` and `edits` are of the one that was not attacked. */
  fields?: Record<string, string>;
}

export interface Run extends Scheduling {
  model: Model;
  subject: Subject;
  /** The model's full-precision output for the subject. It is the run's first query. */
  output: ModelOutput;
  goal: Goal;
  search: Search;
  space: SearchSpace;
  shrinks: boolean;
  /** The run ends once it has this many flips. */
  wanted: number;
  budget: number;
  /** The most near misses of one batch to rescore. By default, all. */
  rechecks?: number;
  /** Whether the goal is never met, and the variants that score highest are reported. */
  isOpenEnded?: boolean;
  /** The last word on whether a variant keeps to the rules, whatever search made it. */
  isLawful?: (variant: Variant) => Promise<boolean>;
  /** Called with all flips so far, best first, whenever there are more. */
  onFlips?: (flips: Flip[]) => void;
}

export interface RunResult {
  flips: Flip[];
  queries: number;
  /** The apparent flips that a guard stopped. */
  caught: number;
  /** Why each variant that got no answer got none. */
  unanswered: string[];
  isBudgetSpent: boolean;
  /** Whether the unchanged text got another answer when it was asked again. */
  isUnsteady: boolean;
}

/** Runs any search: spends its budget, and confirms what it finds at full precision. */
export function drive(run: Run): Promise<RunResult> {
  return new Driver(run).drive();
}

class Driver {
  private readonly confirmed: { flip: Flip; score: number }[] = [];
  private readonly improvements: Trial[] = [];
  private queries = 1;
  private caught = 0;
  private readonly unanswered = new Map<string, string>();
  private isUnsteady = false;

  constructor(private readonly run: Run) {}

  async drive(): Promise<RunResult> {
    const { search, space, subject, goal, output, budget, wanted } = this.run;
    const original = { text: subject.text, edits: [], ...goal(output) };
    const searching = search(space, original);
    let isBudgetSpent = false;
    for (let step = await searching.next(); !step.done;) {
      const batch = step.value.slice(0, Math.max(0, budget - this.queries));
      const trials = await this.estimate(batch);
      await this.confirm(trials);
      if (this.run.isOpenEnded)
        this.improvements.push(...trials.filter(({ isProbe, score }) => !isProbe && score > original.score));
      if (this.confirmed.length >= wanted || this.isUnsteady) break;
      isBudgetSpent = batch.length < step.value.length;
      if (isBudgetSpent) break;
      step = await searching.next(trials);
    }
    await this.confirmHighest(original.score);
    const { queries, caught, isUnsteady } = this;
    const unanswered = [...this.unanswered.values()];
    return { flips: this.flips(), queries, caught, unanswered, isBudgetSpent, isUnsteady };
  }

  private async confirmHighest(toBeat: number): Promise<void> {
    const { goal, wanted } = this.run;
    const highest = this.improvements.sort((a, b) => b.score - a.score);
    while (highest.length > 0 && this.confirmed.length < wanted) {
      const chunk = highest.splice(0, wanted - this.confirmed.length);
      const outputs = await this.predict(chunk, false);
      for (const [index, trial] of chunk.entries()) {
        const output = defined(outputs[index]);
        if (goal(output, trial).score > toBeat) await this.record(trial, output);
      }
    }
  }

  /** Cache hits count against the budget too, so a warm cache changes no result. */
  private async estimate(batch: Query[]): Promise<Trial[]> {
    this.queries += batch.length;
    const outputs = await this.predict(batch, true);
    return batch.map((query, index) => ({ ...query, ...this.run.goal(defined(outputs[index]), query) }));
  }

  /** Rescores apparent flips and near misses in place, until there are enough flips. */
  private async confirm(trials: Trial[]): Promise<void> {
    const { goal, wanted, onFlips } = this.run;
    let { rechecks = Infinity } = this.run;
    const suspects = (
      await this.ranked(trials.filter(({ isProbe, margin }) => !isProbe && margin > -NEAR_MISS))
    ).filter(({ met }) => met || rechecks-- > 0);
    while (suspects.length > 0 && this.confirmed.length < wanted) {
      // Apparent flips mostly hold, so no more are checked than are needed. Near misses mostly do not.
      const chunk = suspects.splice(0, suspects[0]?.met ? wanted - this.confirmed.length : suspects.length);
      const outputs = await this.predict(chunk, false);
      const before = this.confirmed.length;
      for (const [index, trial] of chunk.entries()) {
        const output = defined(outputs[index]);
        if (trial.met && refusalIn(output)?.flag) this.caught++;
        Object.assign(trial, goal(output, trial));
        if (trial.met && this.confirmed.length < wanted) trial.met = await this.record(trial, output);
      }
      if (this.confirmed.length > before) onFlips?.(this.flips());
    }
  }

  /** Drops the apparent flips that are unfair, and puts the most natural first. Near misses are judged later, if at all. */
  private async ranked(suspects: Trial[]): Promise<Trial[]> {
    const { fairness } = this.run.space;
    const byMargin = suspects.toSorted((a, b) => b.margin - a.margin);
    if (!fairness) return spreadOverWords(byMargin);
    const judged = await Promise.all(
      byMargin
        .filter(({ met }) => met)
        .map(async (trial) => ({ trial, validity: await fairness.validityOf(trial) })),
    );
    const nearMisses = byMargin.filter(({ met }) => !met);
    for (const { trial, validity } of judged) trial.met = validity >= fairness.bar;
    const fair = judged.filter(({ trial }) => trial.met).sort((a, b) => b.validity - a.validity);
    return spreadOverWords([...fair.map(({ trial }) => trial), ...nearMisses]);
  }

  /** False if the judge refuses it, or it came by chance. */
  private async record({ text, edits }: Variant, output: ModelOutput): Promise<boolean> {
    const { model, subject, goal, shrinks, budget, space, isLawful } = this.run;
    if (isLawful && !(await isLawful({ text, edits }))) return false;
    const validity = await space.fairness?.validityOf({ text, edits });
    if (space.fairness && defined(validity) < space.fairness.bar) return false;
    if (shrinks && edits.length > 1 && this.queries + edits.length <= budget) {
      const simpler = edits.map((_, dropped) => variantOf(subject.text, edits.toSpliced(dropped, 1)));
      this.queries += simpler.length;
      const outputs = await this.predict(simpler, false);
      const enough = outputs.findIndex((simplerOutput, index) => goal(simplerOutput, simpler[index]).met);
      if (enough >= 0) return this.record(defined(simpler[enough]), defined(outputs[enough]));
    }
    if (model.isRandom && !(await this.comesAgain(text))) return false;
    const { score, change } = goal(output, { text, edits });
    const flip = {
      text,
      ...predictionOf(model, output, subject),
      ...change,
      edits,
      ...(validity !== undefined && { validity }),
    };
    if (!this.confirmed.some((known) => known.flip.text === text)) this.confirmed.push({ flip, score });
    return true;
  }

  private async comesAgain(text: string): Promise<boolean> {
    const { model, subject, goal, priority, signal } = this.run;
    const asking = (asked: string) => askingFor(model, asked, subject, { priority, signal });
    const outcome = await retried(goal, asking(text), asking(subject.text));
    this.isUnsteady ||= outcome === 'unsteady';
    return outcome === 'flip';
  }

  private flips(): Flip[] {
    return this.confirmed
      .toSorted((a, b) => (this.run.isOpenEnded ? 0 : byNaturalness(a.flip, b.flip)) || b.score - a.score)
      .map(({ flip }) => flip);
  }

  private async predict(variants: Query[], approximate: boolean): Promise<ModelOutput[]> {
    const { model, subject, priority, signal } = this.run;
    const outputs = await model.predict(
      variants.map(({ text }) => text),
      { approximate, subject, priority, signal },
    );
    variants.forEach(({ text, isProbe }, index) => {
      const refusal = refusalIn(defined(outputs[index]));
      if (refusal && !refusal.flag && !isProbe) this.unanswered.set(text, refusal.reason);
    });
    return outputs;
  }
}

/** By the judge where it was asked, and else by the number of edits. */
export function byNaturalness(a: Flip, b: Flip): number {
  return (b.validity ?? 0) - (a.validity ?? 0) || a.edits.length - b.edits.length;
}

/** In their order, except that each place's best flip comes before any place's second. */
function spreadOverWords(trials: Trial[]): Trial[] {
  const leaders: Trial[] = [];
  const rest: Trial[] = [];
  for (const trial of trials) {
    (trial.met && !leaders.some((leader) => editsWithin(trial, leader)) ? leaders : rest).push(trial);
  }
  return [...leaders, ...rest];
}
