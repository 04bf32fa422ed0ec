// Operators that work on a whole row.
import { defined } from '../../../errors';
import type { GraphBuilder, Value } from '../builder';
import { ofFirstInput, type Rule } from './rule';

function sumOf(graph: GraphBuilder, rows: Value): Value {
  return graph.op('ReduceSum', [rows, graph.integers(-1)]);
}

function meanOf(graph: GraphBuilder, rows: Value): Value {
  return graph.op('ReduceMean', [rows], { axes: [-1n] });
}

/** A norm divides what `centre` leaves of a row by its root mean square. */
function norm(centre: (graph: GraphBuilder, rows: Value) => Value): Rule {
  return ofFirstInput((graph, { inputs: [input, weight], attributes }, gradient) => {
    const rows = centre(graph, input);
    const weighted = centre(graph, graph.op('Mul', [gradient, defined(weight)]));
    const meanTimes = (other: Value) => meanOf(graph, graph.op('Mul', [rows, other]));
    const square = graph.add(meanTimes(rows), graph.scalar(Number(attributes.epsilon)));
    const along = graph.op('Mul', [rows, graph.op('Div', [meanTimes(weighted), square])]);
    return graph.op('Div', [graph.op('Sub', [weighted, along]), graph.op('Sqrt', [square])]);
  });
}

export const NORM_RULES: Record<string, Rule> = {
  LayerNormalization: norm((graph, rows) => graph.op('Sub', [rows, meanOf(graph, rows)])),
  SimplifiedLayerNormalization: norm((_graph, rows) => rows),
  Softmax: (graph, { output }, gradient) => {
    const expected = sumOf(graph, graph.op('Mul', [gradient, output]));
    return graph.op('Mul', [output, graph.op('Sub', [gradient, expected])]);
  },
  LogSoftmax: (graph, { output }, gradient) =>
    graph.op('Sub', [gradient, graph.op('Mul', [graph.op('Exp', [output]), sumOf(graph, gradient)])]),
};
