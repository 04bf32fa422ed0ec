import type { FloatTensor } from '../weights/tensors';

/** Tiles this wide keep both the rows read and the rows written in the processor's cache. */
const TILE = 32;

/** PyTorch keeps a linear layer as [outputs, inputs]; MatMul wants [inputs, outputs]. */
export function transposed({ values, shape: [rows = 0, columns = 0] }: FloatTensor): FloatTensor {
  const result = new Float32Array(values.length);
  for (let firstRow = 0; firstRow < rows; firstRow += TILE) {
    const endRow = Math.min(rows, firstRow + TILE);
    for (let column = 0; column < columns; column++) {
      for (let row = firstRow; row < endRow; row++)
        result[column * rows + row] = values[row * columns + column] ?? 0;
    }
  }
  return { values: result, shape: [columns, rows] };
}

/**
 * A convolution's [outputs, inputs of a group, taps], as the linear layer that does the same to a token's
 * neighbours laid end to end. It has as many inputs as outputs. A matrix is returned as it is.
 */
export function asMatrix(weight: FloatTensor): FloatTensor {
  const [width = 0, groupWidth = 0, taps] = weight.shape;
  if (taps === undefined) return weight;
  const values = new Float32Array(width * taps * width);
  weight.values.forEach((value, index) => {
    const output = Math.floor(index / taps / groupWidth);
    const input = output - (output % groupWidth) + (Math.floor(index / taps) % groupWidth);
    values[(output * taps + (index % taps)) * width + input] = value;
  });
  return { values, shape: [width, taps * width] };
}

/**
 * Replaces each `size` rows, a power of two, with their Hadamard transform, in place. Each new row is a sum of
 * all of them, with signs. Doing it twice multiplies by `size`.
 */
export function mixRows({ values, shape: [, columns = 0] }: FloatTensor, size: number): void {
  for (let group = 0; group < values.length; group += size * columns) {
    for (let gap = columns; gap < size * columns; gap *= 2) {
      for (let start = group; start < group + size * columns; start += 2 * gap) {
        for (let index = start; index < start + gap; index++) {
          const first = values[index] ?? 0;
          const second = values[index + gap] ?? 0;
          values[index] = first + second;
          values[index + gap] = first - second;
        }
      }
    }
  }
}

/** Rounds each column to whole numbers within ±`largest`, and returns the scales that undo it. */
export function quantisedByColumn({ values, shape: [, columns = 0] }: FloatTensor, largest = 127) {
  const scales = new Float32Array(columns).fill(1e-20);
  for (let rowStart = 0; rowStart < values.length; rowStart += columns) {
    for (let column = 0; column < columns; column++) {
      const needed = Math.abs(values[rowStart + column] ?? 0) / largest;
      if (needed > (scales[column] ?? 0)) scales[column] = needed;
    }
  }
  const integers = new Int8Array(values.length);
  for (let rowStart = 0; rowStart < values.length; rowStart += columns) {
    for (let column = 0; column < columns; column++) {
      integers[rowStart + column] = Math.floor(
        (values[rowStart + column] ?? 0) / (scales[column] ?? 1) + 0.5,
      );
    }
  }
  return { integers, scales };
}
