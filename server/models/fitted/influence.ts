import { dot } from '../../numbers';
import { inTurns } from '../../turns';
import { type Discriminant, fitDiscriminant, type Point } from './discriminant';
import { type Aim, MAX_REMOVED_ROWS } from './training';

/** A point that is far from the text has little say in its answer, so only the nearest are weighed. */
const WEIGHED_POINTS = 150;
/** Each step costs a factorisation, so it takes this share of the points that are gone already. */
const GROWTH = 1 / 3;

interface Question {
  points: readonly Point[];
  discriminant: Discriminant;
  vector: Float32Array;
  /** The text's own row, which has no part in its answer. */
  own?: Point;
  goal: Aim<number[]>;
  signal?: AbortSignal;
}

/**
 * Takes out the points whose loss moves the answer most, until it changes, and puts back those that were not
 * needed. The logits are of a fit from scratch to the rest.
 */
export async function decisivePoints(
  question: Question,
): Promise<{ removed: Point[]; logits: number[] } | undefined> {
  const { points, discriminant, vector, own, goal, signal } = question;
  const whole = own ? discriminant.without([own]) : discriminant;
  const isChanged = (fit: Discriminant) => goal(fit.logitsOf(vector)).met;
  const others = points.filter((point) => point !== own);
  const nearest = others
    .map((point) => ({ point, cosine: dot(point.vector, vector) }))
    .sort((a, b) => b.cosine - a.cosine)
    .slice(0, WEIGHED_POINTS)
    .map(({ point }) => point);

  let removed: Point[] = [];
  // A label that is gone is never the answer, which is no news.
  const isLastOfLabel = (point: Point) =>
    !others.some((other) => other.label === point.label && other !== point && !removed.includes(other));
  for (let fit = whole; !isChanged(fit); fit = whole.without(removed)) {
    const { length } = removed;
    const effects: { point: Point; margin: number }[] = [];
    const candidates = nearest.filter((point) => !removed.includes(point));
    await inTurns(
      candidates,
      (point) => effects.push({ point, margin: goal(fit.logitsOf(vector, point)).margin }),
      signal,
    );
    const size = Math.min(MAX_REMOVED_ROWS, length + Math.max(1, Math.floor(length * GROWTH)));
    for (const { point } of effects.sort((a, b) => b.margin - a.margin))
      if (removed.length < size && !isLastOfLabel(point)) removed.push(point);
    if (removed.length === length) return undefined;
  }

  const tryWithout = (point: Point) => {
    const fewer = removed.filter((other) => other !== point);
    if (fewer.length > 0 && isChanged(whole.without(fewer))) removed = fewer;
  };
  await inTurns([...removed], tryWithout, signal);

  const rest = others.filter((point) => !removed.includes(point));
  const labelCount = whole.logitsOf(vector).length;
  const logits = (await fitDiscriminant(rest, labelCount)).logitsOf(vector);
  return removed.length > 0 && goal(logits).met ? { removed, logits } : undefined;
}
