import { appendFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Corpus, ModelRegistry } from '../../server';
import { nearestOf } from '../../server/analyses/corpus/nearest';
import { NeighbourIndex } from '../../server/analyses/corpus/neighbourIndex';
import { dot, normalise } from '../../server/numbers';
import { Random } from '../../server/text/random';
import { folderWith } from '../support/files';
import { useModels } from '../support/models';
import { SEEDED } from '../support/properties';
import { requests } from '../support/requests';

const { registry } = useModels();
const searching = { inference: registry.inference };

/** Unit vectors around 20 centres. */
function points(count, seed) {
  const random = new Random(seed, 'points');
  return Array.from({ length: count }, (_, id) => {
    const vector = Float32Array.from(
      { length: 24 },
      (_, axis) => (axis === id % 20 ? 2 : 0) + random.fraction() - 0.5,
    );
    normalise(vector);
    return { id, vector };
  });
}
const idsOf = (found) => found.map(({ item }) => item.id);

test('the nearest items are those that sorting all of them gives, however many are asked about at once', async () => {
  const sizes = [
    fc.integer({ min: 1, max: 8 }),
    fc.constantFrom(0, 1, 7, 300, 4500),
    fc.integer({ min: 1, max: 10 }),
  ];
  const holds = async (queries, rows, count) => {
    const [items, vectors] = [points(rows, 1), points(queries, 2).map(({ vector }) => vector)];
    const sorted = (vector) => items.toSorted((a, b) => dot(vector, b.vector) - dot(vector, a.vector));
    expect((await nearestOf(vectors, items, count, searching)).map(idsOf)).toEqual(
      vectors.map((vector) =>
        sorted(vector)
          .slice(0, count)
          .map(({ id }) => id),
      ),
    );
  };
  await fc.assert(fc.asyncProperty(...sizes, holds), { ...SEEDED, numRuns: 20 });
});

test('a clustered index finds nearly the same, and follows additions and removals', async () => {
  const items = points(3000, 1);
  const empty = NeighbourIndex.empty({ exactUpTo: 500, clusterSize: 100, probes: 4 });
  const index = await empty.changed(items, new Set(), searching);
  const vectors = points(100, 2).map(({ vector }) => vector);
  const exact = (await nearestOf(vectors, items, 10, searching)).map(idsOf);
  const hits = (await index.nearest(vectors, 10, searching)).flatMap((found, query) =>
    idsOf(found).filter((id) => exact[query].includes(id)),
  );
  expect(hits.length).toBeGreaterThan(950);

  const changed = await index.changed(
    [{ id: 'new', vector: vectors[0] }],
    new Set([items[exact[0][0]]]),
    searching,
  );
  expect(idsOf((await changed.nearest([vectors[0]], 2, searching))[0])).toEqual(['new', exact[0][1]]);
  expect(idsOf((await index.nearest([vectors[0]], 1, searching))[0])).toEqual([exact[0][0]]);
});

test('a stored index embeds only the rows that are new, and gets over damage', async () => {
  const model = await registry.openSentenceModel();
  const cache = folderWith();
  vi.stubEnv('FLIPWORD_CACHE', cache);
  const embedded = [];
  const counting = {
    ...model,
    embed: (texts, options) => (embedded.push(...texts), model.embed(texts, options)),
  };
  const open = (examples) =>
    new Corpus(
      { inference: registry.inference, openSentenceModel: async () => counting },
      { name: 'a', examples },
      { file: 'a.csv' },
    );
  const rows = requests();
  const edited = rows.with(3, { ...rows[3], text: 'ring a bell at five' });

  const corpus = open(rows);
  await corpus.index();
  expect(embedded.splice(0)).toHaveLength(75);
  corpus.update({ name: 'a', examples: edited });
  expect([...(await corpus.index()).entries.values()].map(({ text }) => text).sort()).toEqual(
    edited.map(({ text }) => text).sort(),
  );
  expect(embedded.splice(0)).toEqual(['ring a bell at five']);

  const stored = path.join(cache, 'indexes', readdirSync(path.join(cache, 'indexes'))[0]);
  const { size } = statSync(stored);
  appendFileSync(stored, 'half a record');
  await open([...edited, rows[3]]).index();
  await open(rows).index();
  expect(embedded).toEqual([]);
  expect(statSync(stored).size).toBe(size);
});

test('a text has the same vector in any company', async () => {
  const [first, second] = [new ModelRegistry(), new ModelRegistry()];
  const texts = requests().map(({ text }) => text);
  const [alone] = await (await first.openSentenceModel()).embed([texts[40]]);
  expect((await (await second.openSentenceModel()).embed(texts))[40]).toEqual(alone);
  first.close();
  second.close();
});
