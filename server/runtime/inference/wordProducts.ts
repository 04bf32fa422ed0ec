// How far word embeddings go in a direction.
import { Tensor } from 'onnxruntime-node';
import { dot } from '../../numbers';
import type { Checkpoint } from '../checkpoint/checkpoint';
import { GraphBuilder } from '../graph/builder';
import { largestProductsGraph } from './products';
import { type DerivedGraph, withSession } from './sessions';
import { rowOf, vocabularySizeOf, wordTableOf, wordVectorsOf } from './stacks';
import { WORD_TABLE_FILE } from './wordTable';

/** For each direction, the `count` tokens of the whole vocabulary that go furthest, best first. */
export async function furthestTokens(
  checkpoint: Checkpoint,
  directions: Float32Array[],
  count: number,
): Promise<number[][]> {
  const { graph: from, width } = wordTableOf(checkpoint);
  const size = await vocabularySizeOf(checkpoint);
  const table = {
    arrayType: Float32Array.name,
    shape: [size, width],
    location: WORD_TABLE_FILE,
    offset: 0,
    length: size * width * Float32Array.BYTES_PER_ELEMENT,
  };
  const search: DerivedGraph = {
    name: 'furthest tokens',
    from,
    make() {
      const graph = new GraphBuilder();
      return largestProductsGraph(graph, graph.stored(table));
    },
  };
  const queries = new Float32Array(directions.length * width);
  for (const [row, direction] of directions.entries()) queries.set(direction, row * width);
  const { places } = await withSession(checkpoint, search, (session) =>
    session.run({
      queries: new Tensor(queries, [directions.length, width]),
      count: new Tensor(Int32Array.of(Math.min(count, size)), [1]),
    }),
  );
  return directions.map((_, row) => [...rowOf(places, row)]);
}

/** The product of `direction` with the embedding of each of `ids`. */
export async function tokenProducts(checkpoint: Checkpoint, direction: Float32Array, ids: number[]) {
  const embeddings = await wordVectorsOf(checkpoint, ids);
  return ids.map((_, token) => dot(direction, embeddings, token * direction.length));
}
