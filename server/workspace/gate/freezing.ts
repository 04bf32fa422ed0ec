import pMap from 'p-map';
import { blindVariants } from '../../attack/blindVariants';
import type { Terms } from '../../attack/space';
import type { Example } from '../../documents/dataSet';
import { stratified } from '../../documents/sample';
import { hashOf } from '../../installation';
import type { Language } from '../../language/language';
import { labelledRows } from '../../models/labelNames';
import { type Model, Priority } from '../../models/model';
import type { Variant } from '../../text/edits';
import { contentKey, contentOf, distinct, type FrozenVariant, type Suite, type SuiteChoices } from './suite';

export const DEFAULT_CHOICES = { seed: 0, variants: 8, rewordings: true };

/** Enough to fill the helper models' batches. */
const ROWS_AT_ONCE = 24;

export interface FreezeOptions extends Terms {
  /** The helper models, which rewordings need. */
  language?: Language;
  vectors?: string;
  /** The suite that this one replaces. Under the same terms, its rows keep their variants. */
  earlier?: Suite;
  signal?: AbortSignal;
  onRow?: () => void;
}

/** The rows that have a right answer: a label, checks or marked entities. */
export function withAnswers(examples: readonly Example[]): Example[] {
  const labelled = new Set<Example>(labelledRows(examples));
  return examples.filter((row) => labelled.has(row) || !!row.checks?.length || !!row.entities?.length);
}

export function rowsToFreeze(examples: readonly Example[], { limit, sample, seed }: SuiteChoices): Example[] {
  const rows = distinct(withAnswers(examples.slice(0, limit)));
  return sample === undefined ? rows : stratified(rows, sample, seed);
}

/** The order of the rows does not count. */
export function rowsHashOf(examples: readonly Example[], { limit }: SuiteChoices): string {
  return hashOf(
    distinct(withAnswers(examples.slice(0, limit)))
      .map(contentKey)
      .sort(),
  );
}

export function termsHashOf({ seed, variants, rewordings }: SuiteChoices, terms: Terms): string {
  const { protectedWords = [], without = [], notSame = [] } = terms;
  return hashOf([seed, variants, rewordings, protectedWords, without, notSame]);
}

/** Draws the variants of a file's rows. Of the model, only the task is used, to tell which edits are fair. */
export async function freezeSuite(
  examples: readonly Example[],
  { task }: Pick<Model, 'task'>,
  choices: SuiteChoices,
  { earlier, onRow, ...options }: FreezeOptions = {},
): Promise<Suite> {
  const termsHash = termsHashOf(choices, options);
  const kept = new Map(
    earlier?.termsHash === termsHash ? earlier.rows.map((row) => [contentKey(row), row]) : [],
  );
  const drawn = async (example: Example, index: number) => {
    const { label, references = task === 'answer' && label !== null ? [label] : undefined } = example;
    const variants = await blindVariants(
      { ...example, references },
      { task },
      {
        ...{ ...options, count: choices.variants, seed: choices.seed },
        language: choices.rewordings ? options.language : undefined,
        priority: Priority.background + index,
      },
    );
    return { ...contentOf(example), variants: variants.map(frozen) };
  };
  const rows = await pMap(
    rowsToFreeze(examples, choices),
    async (example, index) => {
      const row = kept.get(contentKey(example)) ?? (await drawn(example, index));
      onRow?.();
      return row;
    },
    { concurrency: ROWS_AT_ONCE, signal: options.signal },
  );
  return { choices, rowsHash: rowsHashOf(examples, choices), termsHash, rows };
}

function frozen({ edits }: Variant): FrozenVariant {
  return {
    kind: edits[0]?.kind ?? '',
    edits: edits.map(({ start, end, replacement }) => [start, end, replacement]),
  };
}
