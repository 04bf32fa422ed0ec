import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { defined } from '../../errors';
import { addScaled, dot, sum } from '../../numbers';

// Set by leave-one-out on BANKING77, whole and at ten rows a label.
/** Added to the scatter in every direction. The fewer the rows, the nearer the fit is to plain distance. */
const RIDGE = 1;
/** Gaussian posteriors in hundreds of dimensions are far too sure. */
const TEMPERATURE = 19;
/** The ridge counts as this many rows. */
const PRIOR_ROWS = 384;
/** A label is seldom one round cloud, so the likeliest few also gain by the cosine of their nearest row. */
const CONTENDERS = 4;
const NEAREST_WEIGHT = 18;
/** The lead of any other label over one whose only row is left out. */
const UNKNOWN_GAP = 50;
const ROWS_BETWEEN_PAUSES = 500;

export interface Point {
  vector: Float32Array;
  label: number;
}

export interface Discriminant {
  /** The logit of each label, from the fit to all points but `leftOut`. */
  logitsOf(vector: Float32Array, leftOut?: Point): number[];
  /** The fit to the other points. It is much quicker than a new one, and differs only by rounding. */
  without(removed: readonly Point[]): Discriminant;
}

/** Linear discriminant analysis. It has a closed form, from which points can be taken out exactly. */
export async function fitDiscriminant(points: readonly Point[], labelCount: number): Promise<Discriminant> {
  const width = defined(points[0]).vector.length;
  const classes = Array.from({ length: labelCount }, (_, label) =>
    classOf(
      points.filter((point) => point.label === label),
      width,
    ),
  );
  const offsets = points.map(({ vector, label }) => difference(vector, defined(classes[label]).centre));
  return discriminantOf(classes, await scatterOf(offsets, width));
}

function classOf(members: Point[], width: number) {
  const centre = new Float32Array(width);
  for (const { vector } of members) addScaled(centre, vector, 1 / members.length);
  return { centre, members };
}

function discriminantOf(classes: ReturnType<typeof classOf>[], scatter: Matrix): Discriminant {
  const width = scatter.rows;
  const spareRows = sum(classes.map(({ members }) => Math.max(0, members.length - 1)));
  const lower = new CholeskyDecomposition(scatter).lowerTriangularMatrix;
  const rows = lower.to2DArray().map((row, index) => Float32Array.from(row.slice(0, index)));
  const diagonal = lower.diag();
  /** Into the space where each label's spread is round. */
  const whiten = (vector: Float32Array) => {
    const white = new Float32Array(width);
    rows.forEach((row, index) => {
      white[index] = (defined(vector[index]) - dot(row, white)) / defined(diagonal[index]);
    });
    return white;
  };
  const centres = classes.map(({ centre }) => whiten(centre));

  const logitsOf: Discriminant['logitsOf'] = (vector, leftOut) => {
    const white = whiten(vector);
    const size = leftOut ? defined(classes[leftOut.label]).members.length : 0;
    const offset = leftOut && size > 1 && difference(whiten(leftOut.vector), defined(centres[leftOut.label]));
    const distances = centres.map((centre, label) => {
      const gap = difference(white, centre);
      if (!offset) return dot(gap, gap);
      // Without the point, its label's centre moves away from it, and the scatter loses a rank-one term.
      if (label === leftOut.label) addScaled(gap, offset, 1 / (size - 1));
      return dot(gap, gap) + dot(gap, offset) ** 2 / ((size - 1) / size - dot(offset, offset));
    });
    const freedom = spareRows - Number(size > 1) + PRIOR_ROWS;
    const logits = distances.map((distance) => (-distance * freedom) / (2 * TEMPERATURE));
    const isKnown = (label: number) => defined(classes[label]).members.some((point) => point !== leftOut);
    const unknown = Math.min(...logits) - UNKNOWN_GAP;
    for (const label of logits.keys()) if (!isKnown(label)) logits[label] = unknown;

    const contenders = [...logits.keys()]
      .filter(isKnown)
      .sort((a, b) => defined(logits[b]) - defined(logits[a]))
      .slice(0, CONTENDERS);
    const nearest = contenders.map((label) =>
      defined(classes[label]).members.reduce(
        (best, point) => (point === leftOut ? best : Math.max(best, dot(vector, point.vector))),
        -1,
      ),
    );
    contenders.forEach((label, rank) => {
      logits[label] =
        defined(logits[label]) + NEAREST_WEIGHT * (defined(nearest[rank]) - Math.min(...nearest));
    });
    return logits;
  };

  const without = (removed: readonly Point[]) => {
    const [fewer, reduced] = [[...classes], scatter.clone()];
    for (const point of removed) {
      const { centre, members } = defined(fewer[point.label]);
      const offset = difference(point.vector, centre);
      const weight = members.length > 1 ? members.length / (members.length - 1) : 0;
      offset.forEach((a, row) => {
        offset.forEach((b, column) => reduced.set(row, column, reduced.get(row, column) - weight * (a * b)));
      });
      fewer[point.label] = classOf(
        members.filter((other) => other !== point),
        width,
      );
    }
    return discriminantOf(fewer, reduced);
  };
  return { logitsOf, without };
}

async function scatterOf(offsets: Float32Array[], width: number): Promise<Matrix> {
  const scatter = Matrix.eye(width).mul(RIDGE);
  for (let first = 0; first < offsets.length; first += ROWS_BETWEEN_PAUSES) {
    const chunk = offsets.slice(first, first + ROWS_BETWEEN_PAUSES);
    const columns = Array.from(
      { length: width },
      (_, column) => new Float32Array(chunk.map((offset) => offset[column] ?? 0)),
    );
    // The library's product takes seconds longer on a large file.
    columns.forEach((column, row) => {
      for (let other = 0; other <= row; other++) {
        const total = scatter.get(row, other) + dot(column, defined(columns[other]));
        scatter.set(row, other, total).set(other, row, total);
      }
    });
    // The language server must go on answering meanwhile.
    await new Promise(setImmediate);
  }
  return scatter;
}

function difference(a: Float32Array, b: Float32Array): Float32Array {
  const result = a.slice();
  addScaled(result, b, -1);
  return result;
}
