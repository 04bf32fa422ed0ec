import { defined } from '../../../errors';
import type { Rule } from './rule';

/** FusedMatMul reads either matrix turned, so the way back uses the very weights of the way there. */
const product: Rule = (graph, { inputs: [left, right], attributes }, gradient, place) => {
  const { alpha = 1, transB } = attributes;
  if (place === 0)
    return graph.op('FusedMatMul', [gradient, defined(right)], { transB: transB ? 0n : 1n, alpha });
  if (place > 1) return undefined;
  return graph.op('FusedMatMul', transB ? [gradient, left] : [left, gradient], { transA: 1n, alpha });
};

export const ARITHMETIC_RULES: Record<string, Rule> = {
  Add: (_graph, _operation, gradient) => gradient,
  Mul: (graph, { inputs }, gradient, place) => graph.op('Mul', [gradient, defined(inputs[1 - place])]),
  MatMul: product,
  FusedMatMul: product,
  Gemm: product,
};
