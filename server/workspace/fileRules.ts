import pMap from 'p-map';
import type { SearchedRow } from '../analyses/rules/candidates';
import { type RuleOptions, type Rules, rulesFrom } from '../analyses/rules/rules';
import type { Example } from '../documents/dataSet';
import type { Scheduling } from '../models/model';
import type { Examiner } from './examiner';
import { DEFAULT_THRESHOLDS } from './findings';
import { checkRow, type RowCheck, Step } from './rowCheck';

const ROWS_AT_ONCE = 24;

/** What rules need of a row's check. */
export type RowFlips = Pick<RowCheck, 'verdict' | 'flips'>;

/** The searches of a check, so that rules and reports share stored results. */
export async function flipsIn(
  examiner: Examiner,
  example: Example,
  options: Scheduling & { seed?: number },
): Promise<RowFlips> {
  const { typoRate } = DEFAULT_THRESHOLDS;
  const { language } = examiner.options;
  const { verdict, flips } = await checkRow(examiner, example, Step.rareFlips, {
    typoRate,
    language,
    ...options,
  });
  return { verdict, flips };
}

/** Rules are about answers that were right, or that have no label to say. */
export function searchedRows<Row extends Example>(
  rows: readonly { example: Row; check: RowFlips }[],
): SearchedRow<Row>[] {
  return rows
    .filter(({ check: { verdict } }) => verdict.correct !== false && !verdict.refusal)
    .map(({ example, check }) => ({ subject: example, flips: check.flips }));
}

/** Attacks each example, and generalises the flips into rules. */
export async function findRules(
  examiner: Examiner,
  examples: readonly Example[],
  options: Pick<RuleOptions, 'count' | 'priority' | 'signal'> & { seed?: number } = {},
): Promise<Rules<Example>> {
  const { count, ...common } = options;
  const search = async (example: Example) => ({ example, check: await flipsIn(examiner, example, common) });
  const rows = searchedRows(await pMap(examples, search, { concurrency: ROWS_AT_ONCE }));
  return rulesFrom(examiner.model, rows, { ...examiner.options, ...common, count });
}
