import type { GraphBuilder, Operation, Value } from '../builder';
import { ofFirstInput, type Rule } from './rule';

/** FastGelu is x times the sigmoid of a cubic, with these factors of x and of its cube. */
const LINEAR = 2 * Math.sqrt(2 / Math.PI);
const CUBIC = 0.044715 * LINEAR;

/** `slopeAt` is given the input with any bias added. */
function bySlope(slopeAt: (graph: GraphBuilder, x: Value, operation: Operation) => Value): Rule {
  return ofFirstInput((graph, operation, gradient) =>
    graph.op('Mul', [gradient, slopeAt(graph, graph.add(...operation.inputs), operation)]),
  );
}

/** The slope of x times the sigmoid of `inner`. `stretch` is x times the slope of `inner`. */
function gatedSlope(graph: GraphBuilder, inner: Value, stretch: Value): Value {
  const gate = graph.op('Sigmoid', [inner]);
  const gateSlope = graph.op('Mul', [gate, graph.op('Sub', [graph.scalar(1), gate])]);
  return graph.add(gate, graph.op('Mul', [stretch, gateSlope]));
}

const gelu = bySlope((graph, x) => {
  const erf = graph.op('Erf', [graph.scale(x, Math.SQRT1_2)]);
  const bell = graph.op('Exp', [graph.scale(graph.op('Mul', [x, x]), -0.5)]);
  const rise = graph.scale(graph.op('Mul', [x, bell]), 1 / Math.sqrt(2 * Math.PI));
  return graph.add(graph.scale(erf, 0.5), graph.scalar(0.5), rise);
});

export const ACTIVATION_RULES: Record<string, Rule> = {
  Relu: bySlope((graph, _x, { output }) => graph.op('Sign', [output])),
  Tanh: bySlope((graph, _x, { output }) =>
    graph.op('Sub', [graph.scalar(1), graph.op('Mul', [output, output])]),
  ),
  Gelu: gelu,
  BiasGelu: gelu,
  FastGelu: bySlope((graph, x) => {
    const cube = graph.op('Mul', [graph.op('Mul', [x, x]), x]);
    const cubic = (factor: number) => graph.add(graph.scale(x, LINEAR), graph.scale(cube, factor));
    return gatedSlope(graph, cubic(CUBIC), cubic(3 * CUBIC));
  }),
  QuickGelu: bySlope((graph, x, { attributes }) => {
    const inner = graph.scale(x, Number(attributes.alpha));
    return gatedSlope(graph, inner, inner);
  }),
};
