import { append } from '../../collections';
import { defined } from '../../errors';
import { type Cluster, clustersOf, joinNearest } from './clusters';
import { type Near, nearestOf, type Point, type Quest, searchAmong, type Searching } from './nearest';

export interface IndexShape {
  /** Up to this many items, a search looks at all of them. */
  exactUpTo: number;
  /** Beyond that, it looks in a few clusters of about this size, so its cost no longer grows. */
  clusterSize: number;
  probes: number;
}

const SHAPE: IndexShape = { exactUpTo: 20_000, clusterSize: 1500, probes: 8 };

/** Finds the items nearest to a vector. A change gives a new index, so a search under way is not disturbed. */
export class NeighbourIndex<Item extends Point> {
  private constructor(
    private readonly shape: IndexShape,
    private readonly clusters: Cluster<Item>[],
    /** How many items the clusters were fitted to. */
    private readonly fittedTo: number,
  ) {}

  static empty<Item extends Point>(shape = SHAPE): NeighbourIndex<Item> {
    return new NeighbourIndex<Item>(shape, [], 0);
  }

  async changed(
    added: Item[],
    removed: ReadonlySet<Item>,
    searching: Searching,
  ): Promise<NeighbourIndex<Item>> {
    const { shape, fittedTo } = this;
    const kept = this.clusters.map(({ vector, members }) => ({
      vector,
      members: members.filter((item) => !removed.has(item)),
    }));
    const items = kept.flatMap(({ members }) => members).concat(added);
    if (items.length <= shape.exactUpTo)
      return new NeighbourIndex(shape, [{ vector: new Float32Array(), members: items }], 0);
    if (items.length > 2 * fittedTo || added.length > fittedTo / 2) {
      const clusters = await clustersOf(items, Math.ceil(items.length / shape.clusterSize), searching);
      return new NeighbourIndex(shape, clusters, items.length);
    }
    await joinNearest(added, kept, searching);
    return new NeighbourIndex(shape, kept, fittedTo);
  }

  /** For each vector, the `count` nearest of the items that `keep` passes, nearest first. */
  async nearest(
    vectors: readonly Float32Array[],
    count: number,
    { keep, ...searching }: Searching & { keep?: (item: Item) => boolean },
  ): Promise<Near<Item>[][]> {
    const clusters = keep
      ? this.clusters
          .map(({ vector, members }) => ({ vector, members: members.filter(keep) }))
          .filter(({ members }) => members.length > 0)
      : this.clusters;
    const quests = vectors.map((vector): Quest<Item> => ({ vector, found: [] }));
    const visitors = new Map<Cluster<Item>, Quest<Item>[]>();
    if (clusters.length <= this.shape.probes) {
      for (const cluster of clusters) visitors.set(cluster, quests);
    } else {
      const routes = await nearestOf(vectors, clusters, this.shape.probes, searching);
      routes.forEach((route, index) => {
        for (const { item } of route) append(visitors, item, defined(quests[index]));
      });
    }
    const groups = Array.from(visitors, ([{ members }, visiting]) => ({ quests: visiting, items: members }));
    await searchAmong(groups, count, searching);
    return quests.map(({ found }) => found);
  }
}
