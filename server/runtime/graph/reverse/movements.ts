// Operators that only move numbers. Their gradients go back the way that the numbers came.
import { defined } from '../../../errors';
import type { GraphBuilder, Value } from '../builder';
import { ofFirstInput, type Rule } from './rule';

function shapedLike(graph: GraphBuilder, values: Value, model: Value): Value {
  return graph.op('Reshape', [values, graph.op('Shape', [model])]);
}

/** ScatterND would add whole rows, but from several threads at once, and an index can be there many times. */
const gather = ofFirstInput((graph, { inputs: [table, indexes], attributes: { axis = 0n } }, gradient) => {
  const kept = new Array<number>(Number(axis)).fill(0);
  const column = graph.reshape(defined(indexes), -1, 1);
  const sizes = [
    ...kept.map(() => graph.integers(0)),
    graph.op('Shape', [column], { end: 1n }),
    graph.integers(-1),
  ];
  const terms = graph.op('Reshape', [gradient, graph.op('Concat', sizes, { axis: 0n })]);
  const places = graph.op('Expand', [column, graph.op('Shape', [terms])]);
  const zeros = graph.op('ConstantOfShape', [graph.op('Shape', [graph.reshape(table, ...kept, 0, -1)])]);
  const sums = graph.op('ScatterElements', [zeros, places, terms], { axis, reduction: 'add' });
  return shapedLike(graph, sums, table);
});

export const MOVEMENT_RULES: Record<string, Rule> = {
  Identity: (_graph, _operation, gradient) => gradient,
  Reshape: ofFirstInput((graph, { inputs: [input] }, gradient) => shapedLike(graph, gradient, input)),
  Gather: gather,
  // A negative padding cuts off.
  Pad: ofFirstInput((graph, { inputs: [, pads] }, gradient) =>
    graph.op('Pad', [gradient, graph.op('Neg', [defined(pads)])]),
  ),
  Concat: (graph, { inputs, attributes }, gradient, place) => {
    const axis = Number(attributes.axis);
    const sizes = inputs.map((input) =>
      graph.op('Shape', [input], { start: BigInt(axis), end: BigInt(axis + 1) }),
    );
    const startOf = (part: number) => graph.add(graph.integers(0), ...sizes.slice(0, part));
    return graph.op('Slice', [gradient, startOf(place), startOf(place + 1), graph.integers(axis)]);
  },
};
