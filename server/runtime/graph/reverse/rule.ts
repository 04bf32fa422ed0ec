import type { GraphBuilder, Operation, Value } from '../builder';

/**
 * From the gradient of an operation's output, that of its input at `place`. Undefined where there is no rule for
 * that input. No rule sums over what was broadcast, so an input that varies must have its full size.
 */
export type Rule = (
  graph: GraphBuilder,
  operation: Operation,
  gradient: Value,
  place: number,
) => Value | undefined;

/** For an operator whose other inputs are weights, shapes or indexes. */
export function ofFirstInput(
  rule: (graph: GraphBuilder, operation: Operation, gradient: Value) => Value,
): Rule {
  return (graph, operation, gradient, place) => (place === 0 ? rule(graph, operation, gradient) : undefined);
}
