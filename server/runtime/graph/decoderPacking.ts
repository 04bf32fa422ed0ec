import type { StackConfig } from '../checkpoint/stackConfig';
import { MASKED, relationOf } from './distances';
import { gridOf, layOut, list, type Packed, paddingMask, slotsFor, zeros } from './packing';

/** The most new tokens in a run. Short runs leave little of the grid empty, however their texts differ. */
export const RUN_TOKENS = 16;
/** onnxruntime multiplies a single row by other arithmetic, so a token's result would depend on its company. */
const LEAST_QUERY_SLOTS = 2;

/** Some new tokens that follow each other in one text. Those of a batch's runs lie end to end. */
export interface Run {
  /** The row of each token of the text, up to the run's last, among the past's tokens and then the new ones. */
  rows: number[];
  length: number;
  /** The rows of the tokens that the encoder read for this text. */
  sourceRows: number[];
}

/**
 * As an encoder's inputs, but the grid has a run's new tokens for queries, and all of its text so far for keys.
 * Queries that share a head of keys lie in one list, so those keys are not repeated.
 */
export const DECODER_INPUTS = {
  positions: ['tokens'],
  spread: ['runs', 'key_heads', 'queries'],
  collect: ['tokens', 'heads'],
  keySpread: ['runs', 'key_heads', 'slots'],
  mask: ['runs', 'all_heads', 'queries', 'slots'],
  /** For each query and key, their row in the table of distances. */
  buckets: ['runs', 'queries', 'slots'],
  /** The first block's keys among the encoder's output. Each later part lies one set of heads further on. */
  sourceSpread: ['runs', 'heads', 'source_slots'],
  sourceMask: ['runs', 'all_heads', 'all_queries', 'source_slots'],
};

export function packRuns(runs: Run[], config: StackConfig): Packed<typeof DECODER_INPUTS> {
  const { heads, keyHeads, firstPosition = 0 } = config;
  const window = config.causal?.window ?? Infinity;
  const lengths = runs.map(({ length }) => length);
  const querySlots = Math.max(LEAST_QUERY_SLOTS, ...lengths);
  const queries = (querySlots * heads) / keyHeads;
  const { spread, collect } = layOut(lengths, heads, querySlots);
  const keys = runs.map(({ rows }) => rows);
  const slots = slotsFor(Math.max(...keys.map(({ length }) => length)));
  const sources = runs.map(({ sourceRows }) => sourceRows);
  const sourceLengths = sources.map(({ length }) => length);
  const sourceSlots = slotsFor(Math.max(...sourceLengths));

  const byQuery = (fill: (row: Int32Array, position: number) => void) => {
    const table = zeros(runs.length, queries, slots);
    runs.forEach(({ rows, length }, run) => {
      for (let query = 0; query < queries; query++) {
        const start = (run * queries + query) * slots;
        fill(table.data.subarray(start, start + slots), rows.length - length + (query % querySlots));
      }
    });
    return table;
  };
  return {
    positions: () =>
      list(
        runs.flatMap(({ rows, length }) =>
          Array.from({ length }, (_, token) => firstPosition + rows.length - length + token),
        ),
      ),
    spread: () => ({ ...spread, shape: [runs.length, keyHeads, queries] }),
    collect: () => collect,
    keySpread: () => gridOf(keys, keyHeads, slots),
    mask: () => ({
      ...byQuery((row, position) =>
        row.fill(MASKED, position + 1).fill(MASKED, 0, Math.max(position + 1 - window, 0)),
      ),
      shape: [runs.length, 1, queries, slots],
    }),
    buckets: () =>
      byQuery((row, position) => {
        for (let key = 0; key <= position; key++) row[key] = relationOf(position - key, config);
      }),
    sourceSpread: () => gridOf(sources, heads, sourceSlots, 2 * config.layers * heads),
    sourceMask: () => paddingMask(sourceLengths, sourceSlots),
  };
}
