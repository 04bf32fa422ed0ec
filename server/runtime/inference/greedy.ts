import type { DecodingRules } from '../checkpoint/decodingRules';

/**
 * The likeliest token that the rules allow after `read`, whose last `written` are the reply so far.
 * It changes `logits`, and gives nothing if none of them is a number.
 */
export function nextToken(logits: Float32Array, read: number[], written: number, rules: DecodingRules) {
  const { repetitionPenalty: penalty, leastNewTokens, leastLength } = rules;
  for (const id of new Set(penalty === 1 ? [] : read)) {
    const logit = logits[id] ?? 0;
    logits[id] = logit < 0 ? logit * penalty : logit / penalty;
  }
  const isTooShort = leastNewTokens === undefined ? read.length < leastLength : written < leastNewTokens;
  for (const id of [
    ...rules.suppressed,
    ...repeating(read, rules.unrepeatedRun),
    ...(isTooShort ? rules.ends : []),
  ])
    logits[id] = -Infinity;

  let best: number | undefined;
  let largest = -Infinity;
  for (let id = 0; id < logits.length; id++) {
    const logit = logits[id] ?? NaN;
    if (logit > largest) [best, largest] = [id, logit];
  }
  return best;
}

/** The tokens that would complete a run of `length` which `read` already has. */
function repeating(read: number[], length: number): number[] {
  if (length === 0) return [];
  const begun = read.slice(read.length - length + 1);
  return read.filter(
    (_, end) => end >= length - 1 && begun.every((id, index) => id === read[end - length + 1 + index]),
  );
}
