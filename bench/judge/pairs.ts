import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readDataSet } from '../../server';
import { defined } from '../../server/errors';
import { hashOf } from '../../server/installation';
import type { Label } from '../../server/language/judge/network';
import { variantOf } from '../../server/text/edits';

export interface Pair {
  original: string;
  variant: string;
  label: Label;
  /** What kind of edits it has, for reporting. */
  set: string;
  /** All pairs of one sentence fall on the same side. */
  isHeldOut: boolean;
}

/** A line of labels.jsonl. It points into a data set, whose text may not be copied here. */
type Pointer = [
  set: string,
  label: Label,
  file: string,
  row: number,
  start: number,
  end: number,
  edits: [number, number, string][],
];

export const SHARED_SET = 'shared swaps';
const HELD_OUT_ONE_IN = 4;

/** The labelled pairs: the shared word swaps in `data`, and those of labels.jsonl. */
export async function readPairs(data: string): Promise<Pair[]> {
  const shared = await readDataSet(path.join(data, 'validity/word-swaps.jsonl'), {
    fields: ['original', 'variant'],
  });
  const swaps = shared.examples.map(({ text, fields, label }) => ({
    original: text,
    variant: defined(fields?.variant),
    label: label as Label,
    set: SHARED_SET,
  }));
  const pointers = readFileSync('bench/judge/labels.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Pointer);
  const files = new Map<string, Map<number, string>>();
  for (const file of new Set(pointers.map(([, , file]) => file))) {
    const { examples } = await readDataSet(path.join(data, file));
    files.set(file, new Map(examples.map(({ row, text }) => [row, text])));
  }
  const own = pointers.map(([set, label, file, row, from, to, edits]) => {
    const original = defined(files.get(file)?.get(row)).slice(from, to);
    const { text } = variantOf(
      original,
      edits.map(([start, end, replacement]) => ({ start, end, replacement, field: '', kind: '' })),
    );
    return { original, variant: text, label, set };
  });
  return [...swaps, ...own].map((pair) => ({
    ...pair,
    isHeldOut: parseInt(hashOf(pair.original).slice(0, 8), 16) % HELD_OUT_ONE_IN === 0,
  }));
}
