import { Matrix, solve } from 'ml-matrix';
import { defined } from '../../errors';
import { logSumExp, sum } from '../../numbers';
import type { Entry, RowIndex, Surroundings } from '../corpus/rowIndex';
import { type Candidate, candidatesFor } from './labelEvidence';

/** The share of rows taken to have one of a few plausible labels, whatever they say. Some get the right one. */
const CARELESS_SHARE = 0.1;
const CARELESS_CHOICES = 4;
/** It holds the weights near zero until the rows show that the evidence can be trusted. */
const RIDGE = 8;
const NEWTON_STEPS = 12;

export interface Doubt {
  /** The probability that the given label is wrong. */
  score: number;
  /** The likeliest of the other labels. */
  rival?: string;
}

/** How far the evidence is believed is fitted to the index's own rows, so a file whose labels are hard to guess gets few flags. */
export async function doubtsIn(
  index: RowIndex,
): Promise<(surroundings: Surroundings, label: string) => Doubt> {
  const weights = await index.calibration(lessonOf, fitWeights);
  return (surroundings, label) => {
    const candidates = weighed(candidatesFor(surroundings, label), weights);
    const [given, ...others] = candidates;
    if (!given) return { score: 0 };
    const rival = others.reduce((best, other) => (other.probability > best.probability ? other : best));
    return { score: (1 - given.probability) * carelessnessOf(candidates), rival: rival.label };
  };
}

/** A row whose label no neighbour has would teach that a label without votes is right. */
function lessonOf(surroundings: Surroundings, { label }: Entry): Candidate[] {
  const isNearby = label !== undefined && surroundings.neighbours.some(({ item }) => item.label === label);
  return isNearby ? candidatesFor(surroundings, label) : [];
}

function weighed(candidates: Candidate[], weights: number[]) {
  const logits = candidates.map(
    ({ base, evidence }) => base + sum(evidence.map((value, index) => value * (weights[index] ?? 0))),
  );
  const total = logSumExp(logits);
  return candidates.map((candidate, index) => ({
    ...candidate,
    probability: Math.exp(defined(logits[index]) - total),
  }));
}

/** The probability that the row's label was given without regard to its text. */
function carelessnessOf(candidates: (Candidate & { probability: number })[]): number {
  const { prior, probability } = defined(candidates[0]);
  // A rare label is seldom the careless choice, or all its rows would be doubted.
  const commonness = Math.min(1, prior * candidates.length);
  const careless = (CARELESS_SHARE * commonness) / Math.min(candidates.length, CARELESS_CHOICES);
  return careless / (careless + (1 - CARELESS_SHARE) * probability);
}

/** A conditional logit in which a row counts only as far as its label seems to be meant. The first candidate is the given one. */
function fitWeights(all: Candidate[][]): number[] {
  const lessons = all.filter((candidates) => candidates.length > 0);
  let weights = lessons[0]?.[0]?.evidence.map(() => 0) ?? [];
  for (let step = 0; step < NEWTON_STEPS && weights.length > 0; step++) {
    const slope = weights.map((weight) => -RIDGE * weight);
    const curvature = Matrix.eye(weights.length).mul(RIDGE);
    for (const lesson of lessons) {
      const candidates = weighed(lesson, weights);
      const trust = 1 - carelessnessOf(candidates);
      const expected = weights.map((_, index) =>
        sum(candidates.map(({ probability, evidence }) => probability * defined(evidence[index]))),
      );
      candidates.forEach(({ probability, evidence }, place) => {
        const gaps = evidence.map((value, index) => value - defined(expected[index]));
        gaps.forEach((gap, row) => {
          if (place === 0) slope[row] = defined(slope[row]) + trust * gap;
          gaps.forEach((other, column) => {
            curvature.set(row, column, curvature.get(row, column) + trust * probability * gap * other);
          });
        });
      });
    }
    weights = solve(curvature, Matrix.columnVector(slope)).add(Matrix.columnVector(weights)).to1DArray();
  }
  return weights;
}
