import type { RotaryAttention } from '../checkpoint/stackConfig';
import type { Value } from './builder';
import type { Layers } from './layers';

/** The two halves of a head hold the x and y of points, which turn with the position, each at its own rate. */
export function rotate(
  layers: Layers,
  vectors: Value,
  heads: number,
  rotary: RotaryAttention,
  block: number,
) {
  const { graph, config } = layers;
  const points = config.headWidth / 2;
  const { theta } = rotary.local?.blocks[block] ? rotary.local : rotary;
  // Rounded as PyTorch rounds them, since a far position multiplies the difference.
  const rates = Float32Array.from({ length: points }, (_, point) =>
    stretched(Math.fround(1 / Math.fround(theta ** (point / points))), rotary),
  );
  const factors = (name: string, factorOf: (angle: number, isX: boolean) => number) => {
    const table = layers.stored(`${name} ${theta}`, () => ({
      shape: [config.maxTokens, 1, 2, points],
      values: new Float32Array(config.maxTokens * 2 * points).map((_, index) => {
        const angle = Math.fround(Math.floor(index / (2 * points)) * (rates[index % points] ?? 0));
        return factorOf(angle, index % (2 * points) < points);
      }),
    }));
    return graph.op('Gather', [table, 'positions']);
  };
  const halves = graph.reshape(vectors, 0, heads, 2, points);
  const swapped = graph.op('Gather', [halves, graph.integers(1, 0)], { axis: 2n });
  return graph.add(
    graph.op('Mul', [halves, factors('cosines', Math.cos)]),
    graph.op('Mul', [swapped, factors('sines', (angle, isX) => (isX ? -1 : 1) * Math.sin(angle))]),
  );
}

function stretched(rate: number, { stretch }: RotaryAttention): number {
  if (!stretch) return rate;
  const { factor, length, fewTurns, manyTurns } = stretch;
  const turns = (length * rate) / (2 * Math.PI);
  const kept = Math.min(Math.max((turns - fewTurns) / (manyTurns - fewTurns), 0), 1);
  return rate * (kept + (1 - kept) / factor);
}
