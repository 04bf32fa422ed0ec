// SEARs: Ribeiro, Singh and Guestrin (2018), "Semantically Equivalent Adversarial Rules for Debugging NLP Models".
import pMap from 'p-map';
import type { Flip } from '../../attack/driver';
import { defined } from '../../errors';
import { textKey } from '../../models/distinctRows';
import type { Model, Subject } from '../../models/model';
import type { Prediction } from '../../models/prediction';
import { percent, plural, shareInterval } from '../../numbers';
import { ownTurn } from '../../turns';
import { type Candidate, candidatesFrom, type SearchedRow } from './candidates';
import { isChangeOfForm, isRewording, keyOf, nameOf, type Pattern, withoutContext } from './patterns';
import { type TrialOptions, trialsOf } from './trials';

export const DEFAULT_RULE_COUNT = 8;
/** About how many candidates match one row, for estimates of cost. */
export const TRIALS_A_ROW = 40;
/** One row may be an accident. A rule must flip this many that no rival before it does. */
const MIN_ROWS = 2;
/** Where the judge refuses most of a rule's variants, the rule does not keep the meaning. */
const MIN_VALID_SHARE = 0.5;
const ROWS_AT_ONCE = 16;

export interface RuleOptions extends TrialOptions {
  /** The most rules to give. */
  count?: number;
  /** Called as each row has been tried. */
  onRow?: (done: number, total: number) => void;
}

export interface RuleCase<Row> {
  subject: Row;
  original: Prediction;
  flip: Flip;
  /** Whether this row suggested the rule. */
  isSource: boolean;
}

export interface Rule<Row = Subject> {
  /** Such as `movie → film`. */
  name: string;
  pattern: Pattern;
  /** The rows that it applies to, those of them whose variant the judge passes, and those that then flip. */
  matched: number;
  valid: number;
  flips: number;
  /** Of the valid ones, with Wilson's 95% interval. The rows that suggested the rule bias it upward. */
  flipRate: number;
  interval: [number, number];
  /** The same counts, of the rows that did not suggest it. */
  elsewhere: { valid: number; flips: number };
  /** How many of its flips are of rows that no rule before it flips. */
  newRows: number;
  /** One for each flip. Those from elsewhere come first. */
  cases: RuleCase<Row>[];
  summary: string;
}

export interface Rules<Row = Subject> {
  rules: Rule<Row>[];
  summary: string;
}

/** Generalises the rows' flips into a few rules, each measured on all the rows that it matches. */
export async function rulesFrom<Row extends Subject>(
  model: Model,
  searched: readonly SearchedRow<Row>[],
  options: RuleOptions = {},
): Promise<Rules<Row>> {
  const rows = distinct(searched);
  const candidates = await candidatesFrom(rows, options.signal);
  const measured = await measure(model, rows, candidates, options);
  const rules = covering(worthShowing(measured), options.count ?? DEFAULT_RULE_COUNT);
  const covered = rowsOf(rules).size;
  const flipped = rows.filter(({ flips }) => flips.length > 0).length;
  const summary =
    rules.length > 0
      ? `${plural(rules.length, 'rule flips', 'rules flip')} ${covered.toLocaleString('en')} of the ${plural(rows.length, 'row')} tried.`
      : flipped > 0
        ? `No rule was found. Edits flipped ${flipped.toLocaleString('en')} of the ${plural(rows.length, 'row')} tried, but no one valid edit flips two of them.`
        : `No rule was found: no edit flipped any of the ${plural(rows.length, 'row')} tried.`;
  return { rules, summary };
}

/** The flips of one pattern. */
export async function casesOf<Row extends Subject>(
  model: Model,
  searched: readonly SearchedRow<Row>[],
  pattern: Pattern,
  options: TrialOptions,
): Promise<RuleCase<Row>[]> {
  const [rule] = await measure(model, distinct(searched), [{ pattern, sources: new Set() }], options);
  return defined(rule).cases;
}

/** A row's copy would make an accident look like a rule. */
function distinct<Row extends SearchedRow>(rows: readonly Row[]): Row[] {
  const keys = new Set<string>();
  return rows.filter(({ subject }) => keys.size < keys.add(textKey(subject)).size);
}

async function measure<Row extends Subject>(
  model: Model,
  rows: readonly SearchedRow<Row>[],
  candidates: readonly Candidate[],
  options: RuleOptions,
): Promise<Rule<Row>[]> {
  const tallies = candidates.map((candidate) => ({
    ...{ ...candidate, matched: 0, valid: 0, validElsewhere: 0 },
    cases: [] as RuleCase<Row>[],
  }));
  let done = 0;
  const tryRow = async ({ subject }: SearchedRow<Row>) => {
    await ownTurn();
    options.signal?.throwIfAborted();
    // A stored result then outlasts a change to the rules that cannot touch its row.
    const lowerCase = subject.text.normalize().toLowerCase();
    const near = tallies.filter(({ pattern }) => lowerCase.includes(pattern.from));
    const patterns = near.map(({ pattern }) => pattern);
    const found = near.length > 0 && (await trialsOf(model, subject, patterns, options));
    options.onRow?.(++done, rows.length);
    return found && { ...found, near, subject };
  };
  for (const [place, found] of (await pMap(rows, tryRow, { concurrency: ROWS_AT_ONCE })).entries()) {
    if (!found) continue;
    const { subject, original, trials, near } = found;
    for (const { pattern, isValid, flip } of trials) {
      const tally = defined(near[pattern]);
      const isSource = tally.sources.has(place);
      tally.matched++;
      tally.valid += Number(isValid);
      tally.validElsewhere += Number(isValid && !isSource);
      if (flip) tally.cases.push({ subject, original, flip, isSource });
    }
  }
  return tallies.map(({ pattern, matched, valid, validElsewhere, cases }) => {
    const flips = cases.length;
    const counts = {
      ...{ matched, valid, flips },
      flipRate: flips / Math.max(1, valid),
      interval: shareInterval(flips, Math.max(1, valid)),
      elsewhere: { valid: validElsewhere, flips: cases.filter(({ isSource }) => !isSource).length },
    };
    return {
      ...{ name: nameOf(pattern), pattern, ...counts, newRows: flips },
      cases: cases.sort((a, b) => Number(a.isSource) - Number(b.isSource)),
      summary: summaryOf({ pattern, ...counts }),
    };
  });
}

/** A context always fits the flips that it came from, so it must do clearly better than the rule without it. */
function worthShowing<Row>(rules: Rule<Row>[]): Rule<Row>[] {
  const byKey = new Map(rules.map((rule) => [keyOf(rule.pattern), rule]));
  const isFair = ({ valid, matched }: Rule<Row>) => valid >= matched * MIN_VALID_SHARE;
  return rules.filter((rule) => {
    const plain = defined(byKey.get(keyOf(withoutContext(rule.pattern))));
    return isFair(rule) && (rule === plain || !isFair(plain) || rule.interval[0] > plain.flipRate);
  });
}

/**
 * Every other place goes to a rewording, which competes only with its like: an addition matches every row, and would
 * else have flipped that rule's few already.
 */
function covering<Row>(rules: Rule<Row>[], count: number): Rule<Row>[] {
  const chosen: Rule<Row>[] = [];
  const rewordingsIn = (some: Rule<Row>[]) => some.filter(({ pattern }) => isRewording(pattern));
  while (chosen.length < count) {
    const [any, rewording] = [bestAfter(chosen, rules), bestAfter(rewordingsIn(chosen), rewordingsIn(rules))];
    const best = chosen.length % 2 === 0 ? (any ?? rewording) : (rewording ?? any);
    if (!best) break;
    chosen.push(withNewRows(best, rowsOf(chosen)));
  }
  return chosen;
}

/** The rule that flips most rows that the `earlier` do not, weighed by how surely it flips a row that it matches. */
function bestAfter<Row>(earlier: Rule<Row>[], rules: Rule<Row>[]): Rule<Row> | undefined {
  const covered = rowsOf(earlier);
  const gainOf = ({ newRows, interval: [least] }: Rule<Row>) => newRows * Math.sqrt(least);
  return rules
    .map((rule) => withNewRows(rule, covered))
    .filter(({ newRows }) => newRows >= MIN_ROWS)
    .sort((a, b) => gainOf(b) - gainOf(a))[0];
}

function rowsOf<Row>(rules: Rule<Row>[]): Set<Row> {
  return new Set(rules.flatMap(({ cases }) => cases.map(({ subject }) => subject)));
}

function withNewRows<Row>(rule: Rule<Row>, covered: Set<Row>): Rule<Row> {
  return { ...rule, newRows: rule.cases.filter(({ subject }) => !covered.has(subject)).length };
}

function summaryOf(counts: Omit<Rule, 'name' | 'newRows' | 'cases' | 'summary'>): string {
  const { pattern, matched, valid, flips, flipRate, interval, elsewhere } = counts;
  return [
    `It flips ${flips.toLocaleString('en')} of ${plural(valid, 'row')}: ${percent(flipRate)} (95% interval ${interval.map(percent).join(' to ')}).`,
    elsewhere.valid > 0
      ? `Of the rows that did not suggest it, it flips ${elsewhere.flips.toLocaleString('en')} of ${elsewhere.valid.toLocaleString('en')}.`
      : 'All of them suggested it, so no other row has tested it.',
    ...(isChangeOfForm(pattern) && elsewhere.valid > 0 && elsewhere.flips === 0
      ? [
          'That is usual for a change of form: the attack tries many of those on each row, so most rows that flip suggest it.',
        ]
      : []),
    ...(matched > valid ? [`The judge refused it in ${plural(matched - valid, 'more row')}.`] : []),
  ].join(' ');
}
