import { badInput, defined } from '../errors';
import type { Scheduling } from '../models/model';
import { mean, rangeWidth } from '../numbers';
import { Random } from '../text/random';
import { ownTurn } from '../turns';
import type { Corpus } from './corpus/corpus';
import { type Near, nearestOf, type Point, type Searching } from './corpus/nearest';
import { type Entry, lotOf } from './corpus/rowIndex';

export const MIN_MAP_ROWS = 5;
const SIZES = { laidOut: 2000, shown: 4000 };
/** The most that singled-out rows may take of the map, so that the rest still show their surroundings. */
const SINGLED_OUT_SHARE = 0.5;
/** A layout stands until this share of the rows is new. */
const STALE_SHARE = 0.3;
const UMAP_OPTIONS = { nEpochs: 200, minDist: 0.4 };
const NEIGHBOURS = { toLayOut: 10, toPlace: 4 };
/** As shares of the map's side: how far apart two rows of one cluster lie, and how far a placed row stands aside. */
const DISTANCES = { together: 0.04, aside: 0.005 };

/** Both from 0 to 1. */
export interface Position {
  x: number;
  y: number;
}

type Landmark = Point & Position;

interface Layout {
  landmarks: Landmark[];
  /** The keys of all the rows that there were. */
  known: Set<string>;
  positions: Map<string, Position>;
}

/** A corpus in two dimensions. A sample is laid out once and other rows are put beside it, so edits move nothing else. */
export class RowMap {
  private layout?: Layout;

  constructor(
    private readonly corpus: Corpus,
    private readonly sizes = SIZES,
  ) {}

  /** By `textKey`. If not all rows fit, new ones and those `singledOut` come before the rest. */
  async positions(
    singledOut: ReadonlySet<string> = new Set(),
    scheduling: Scheduling = {},
  ): Promise<Map<string, Position>> {
    const { corpus, sizes } = this;
    if (corpus.distinct.size < MIN_MAP_ROWS)
      throw badInput(`A map needs ${MIN_MAP_ROWS} different texts or more.`);
    const { entries, inference } = await corpus.index(scheduling);
    const searching = { inference, signal: scheduling.signal };
    const all = Array.from(entries.values(), (entry) => ({ entry, lot: lotOf(entry) }))
      .sort((a, b) => a.lot - b.lot)
      .map(({ entry }) => entry);
    const isNew = ({ key }: Entry) => !this.layout?.known.has(key);
    if (!this.layout || all.filter(isNew).length > all.length * STALE_SHARE)
      this.layout = await layoutOf(all, sizes.laidOut, searching);

    const { landmarks, positions } = this.layout;
    const first = [...all.filter(isNew), ...all.filter(({ key }) => singledOut.has(key))];
    const shown = [...new Set([...first.slice(0, sizes.shown * SINGLED_OUT_SHARE), ...all])].slice(
      0,
      sizes.shown,
    );
    const missing = shown.filter(({ key }) => !positions.has(key));
    const vectors = missing.map(({ vector }) => vector);
    const found = await nearestOf(vectors, landmarks, NEIGHBOURS.toPlace, searching);
    missing.forEach((entry, index) => positions.set(entry.key, beside(defined(found[index]), entry)));
    return new Map(shown.map(({ key }) => [key, defined(positions.get(key))]));
  }
}

/** UMAP on the first `count` rows, an epoch a turn. */
async function layoutOf(all: Entry[], count: number, searching: Searching): Promise<Layout> {
  const { UMAP } = await import('umap-js');
  const sample = all.slice(0, count).map(({ key, vector }, index) => ({ key, vector, index }));
  const nNeighbors = Math.min(NEIGHBOURS.toLayOut, sample.length - 1);
  const vectors = sample.map(({ vector }) => vector);
  const found = await nearestOf(vectors, sample, nNeighbors, searching);
  const random = new Random(0, 'map');
  const umap = new UMAP({ ...UMAP_OPTIONS, nNeighbors, random: () => random.fraction() });
  umap.setPrecomputedKNN(
    found.map((near) => near.map(({ item }) => item.index)),
    // UMAP takes the least distance above zero for that to the nearest other row.
    found.map((near) => near.map(({ similarity }, rank) => (rank === 0 ? 0 : Math.max(0, 1 - similarity)))),
  );
  // Only `transform` needs this graph, and building it would hold up the server.
  Object.assign(umap, { makeSearchGraph: () => undefined });
  await ownTurn();
  // Given the neighbours, it only counts the rows.
  const epochs = umap.initializeFit(sample.map(() => []));
  do {
    await ownTurn();
    searching.signal?.throwIfAborted();
  } while (umap.step() < epochs);

  const sharesAlong = (axis: number) => {
    const values = umap.getEmbedding().map((point) => defined(point[axis]));
    const [least, width] = [Math.min(...values), rangeWidth(values) || 1];
    return values.map((value) => (value - least) / width);
  };
  const [xs, ys] = [sharesAlong(0), sharesAlong(1)];
  const landmarks = sample.map((row, index) => ({ ...row, x: defined(xs[index]), y: defined(ys[index]) }));
  return {
    landmarks,
    known: new Set(all.map(({ key }) => key)),
    positions: new Map(landmarks.map(({ key, x, y }) => [key, { x, y }])),
  };
}

/** Only landmarks close to the nearest one count: the mean of two clusters would lie in neither. */
function beside(found: Near<Landmark>[], entry: Entry): Position {
  const nearest = defined(found[0]).item;
  const close = found
    .map(({ item }) => item)
    .filter(({ x, y }) => Math.hypot(x - nearest.x, y - nearest.y) <= DISTANCES.together);
  // The lots of a sample are all low, so their later digits are used.
  const angle = 1000 * lotOf(entry);
  const along = (axis: keyof Position, step: number) =>
    Math.min(1, Math.max(0, mean(close.map((landmark) => landmark[axis])) + step * DISTANCES.aside));
  return { x: along('x', Math.cos(angle)), y: along('y', Math.sin(angle)) };
}
