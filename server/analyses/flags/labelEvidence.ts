import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { defined } from '../../errors';
import { cosine, dot, sum } from '../../numbers';
import type { Totals } from '../corpus/profile';
import type { Surroundings } from '../corpus/rowIndex';

/** A neighbour's vote falls by a factor of e with each such step in cosine. */
const VOTE_REACH = 0.05;
const VOTE_FLOOR = 0.01;
/** A close rival is often a fair call, and a far label is not, whatever a fit to the file would say. */
const CENTRE_WEIGHT = 7;
const KERNEL_SHARPNESS = 3;
const KERNEL_RIDGE = 0.3;
/** Each label's word counts start from this many words, drawn as in the whole file. */
const PRIOR_TERMS = 100;

/** A label that a text could have. */
export interface Candidate {
  label: string;
  /** Its share of the rows that have any of the candidates. */
  prior: number;
  /** Its logit before any evidence is weighed. */
  base: number;
  /** The ways in which the other rows speak for it, each on about the scale of a logit. */
  evidence: number[];
}

/** The labels of the neighbours, and `given`. It is empty if they all agree. */
export function candidatesFor(surroundings: Surroundings, given: string): Candidate[] {
  const { vector, withLabel } = surroundings;
  const neighbours = surroundings.neighbours.filter(({ item }) => item.label !== undefined);
  const labels = [...new Set([given, ...neighbours.map(({ item }) => defined(item.label))])].flatMap(
    (label) => {
      const totals = withLabel(label);
      return totals ? { label, totals } : [];
    },
  );
  if (labels.length < 2) return [];

  const nearest = defined(neighbours[0]).similarity;
  const votes = neighbours.map(({ similarity }) => Math.exp((similarity - nearest) / VOTE_REACH));
  const shares = regressionShares(neighbours);
  const rows = sum(labels.map(({ totals }) => totals.size));
  return labels.map(({ label, totals }) => {
    const totalOf = (weights: number[]) =>
      sum(weights.filter((_, index) => neighbours[index]?.item.label === label));
    const prior = totals.size / rows;
    const evidence = [
      Math.log(totalOf(votes) / sum(votes) + VOTE_FLOOR),
      8 * totalOf(shares),
      wordEvidence(surroundings, totals),
      Math.log(prior),
    ];
    return { label, prior, base: Math.log(prior) + CENTRE_WEIGHT * cosine(vector, totals.mean()), evidence };
  });
}

/** Each neighbour's weight in a kernel regression. Unlike votes, rows that say the same share one weight between them. */
function regressionShares(neighbours: Surroundings['neighbours']): number[] {
  const kernelOf = (similarity: number) => Math.exp(KERNEL_SHARPNESS * (similarity - 1));
  const kernel = Matrix.eye(neighbours.length).mul(1 + KERNEL_RIDGE);
  neighbours.forEach(({ item }, row) => {
    for (let column = 0; column < row; column++) {
      const value = kernelOf(dot(item.vector, defined(neighbours[column]).item.vector));
      kernel.set(row, column, value).set(column, row, value);
    }
  });
  const target = Matrix.columnVector(neighbours.map(({ similarity }) => kernelOf(similarity)));
  return new CholeskyDecomposition(kernel).solve(target).to1DArray();
}

/** Naive Bayes, tempered because a text's words are far from independent. */
function wordEvidence({ terms, all }: Surroundings, totals: Totals): number {
  const logLikelihoods = terms.map((term) => {
    const usual = (PRIOR_TERMS * (all.textsWith(term) + 1)) / (all.terms + 1);
    return Math.log((totals.textsWith(term) + usual) / (totals.terms + PRIOR_TERMS));
  });
  return sum(logLikelihoods) / Math.sqrt(terms.length + 1);
}
