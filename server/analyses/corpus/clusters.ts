import { defined } from '../../errors';
import { addScaled, normalise } from '../../numbers';
import { Random } from '../../text/random';
import { nearestOf, type Point, type Searching } from './nearest';

const ROUNDS = 8;
/** The centres are fitted to a sample with this many items for each. */
const SAMPLE_A_CLUSTER = 100;

/** Its vector is its centre, of length one. */
export interface Cluster<Item> extends Point {
  members: Item[];
}

/** K-means by cosine. It gives up to `count` clusters, none of them empty, and the same for the same items and seed. */
export async function clustersOf<Item extends Point>(
  items: readonly Item[],
  count: number,
  { seed = 0, ...searching }: Searching & { seed?: number },
): Promise<Cluster<Item>[]> {
  const sample = new Random(seed, 'clusters').shuffled(items).slice(0, count * SAMPLE_A_CLUSTER);
  let centres = sample.slice(0, count).map(({ vector }) => vector);
  const gather = async (some: readonly Item[]) => {
    const clusters = centres.map((vector): Cluster<Item> => ({ vector, members: [] }));
    await joinNearest(some, clusters, searching);
    return clusters.filter(({ members }) => members.length > 0);
  };
  for (let round = 0; round < ROUNDS; round++)
    centres = (await gather(sample)).map(({ members }) => centreOf(members));
  return gather(items);
}

/** Adds each item to the cluster whose centre is nearest. */
export async function joinNearest<Item extends Point>(
  items: readonly Item[],
  clusters: readonly Cluster<Item>[],
  searching: Searching,
): Promise<void> {
  const vectors = items.map(({ vector }) => vector);
  const homes = await nearestOf(vectors, clusters, 1, searching);
  homes.forEach(([home], index) => defined(home).item.members.push(defined(items[index])));
}

export function centreOf(points: readonly Point[]): Float32Array {
  const centre = new Float32Array(defined(points[0]).vector.length);
  for (const { vector } of points) addScaled(centre, vector, 1);
  normalise(centre);
  return centre;
}
