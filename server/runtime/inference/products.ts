import { InferenceSession, Tensor } from 'onnxruntime-node';
import { defined } from '../../errors';
import { GraphBuilder, placesOf, type Value } from '../graph/builder';
import { SESSION_OPTIONS } from './sessions';

let session: InferenceSession | undefined;

/** For each of `queries`, the places of the `count` rows with which its dot product is largest. Both lie end to end. */
export async function largestProducts(
  queries: Float32Array,
  rows: Float32Array,
  width: number,
  count: number,
) {
  session ??= await InferenceSession.create(
    largestProductsGraph(new GraphBuilder(), 'rows'),
    SESSION_OPTIONS,
  );
  const matrixOf = (values: Float32Array) => new Tensor(values, [values.length / width, width]);
  const outputs = await session.run({
    queries: matrixOf(queries),
    rows: matrixOf(rows),
    count: new Tensor(Int32Array.of(count), [1]),
  });
  const valuesOf = (name: string) => defined(outputs[name]).data as Float32Array;
  return { places: valuesOf('places'), products: valuesOf('products') };
}

export function largestProductsGraph(graph: GraphBuilder, rows: Value): Uint8Array {
  const all = graph.op('Gemm', ['queries', rows], { transB: 1n });
  const products = graph.op('TopK', [all, graph.toLong('count')]);
  return graph.serialise(
    { floats: { queries: ['queries', 'width'], rows: ['rows', 'width'] }, integers: { count: ['one'] } },
    { products, places: graph.toFloat(placesOf(products)) },
  );
}
