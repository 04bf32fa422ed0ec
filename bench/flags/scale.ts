import { Corpus, Flagger, ModelRegistry, readDataSet } from '../../server';
import { nearestOf } from '../../server/analyses/corpus/nearest';
import { NEIGHBOURS } from '../../server/analyses/corpus/rowIndex';
import { defined } from '../../server/errors';
import { mean, median, quantile } from '../../server/numbers';
import { Random } from '../../server/text/random';
import { peakMegabytes } from '../cli';
import { heading, print } from '../report';
import { type Bench, fileOf, type Row } from './scoring';

const LOOKUPS = 200;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** `rows`, and then new texts of the same length: the start of one row with the end of another. */
function grown(rows: Row[], count: number): Row[] {
  const random = new Random(0, 'grown');
  const all = new Map(rows.map((row) => [row.text, row]));
  while (all.size < count) {
    const [first, second] = [random.pick(rows), random.pick(rows)];
    const [start, end] = [first.text.split(' '), second.text.split(' ')];
    const text = [
      ...start.slice(0, Math.ceil(start.length / 2)),
      ...end.slice(Math.ceil(end.length / 2)),
    ].join(' ');
    all.set(text, { text, label: first.label });
  }
  return [...all.values()];
}

export async function scale(bench: Bench, sizes: number[]) {
  const { examples } = await readDataSet(bench.inData('clinc150/train.jsonl'));
  const asked = new Random(0, 'asked')
    .shuffled((await readDataSet(bench.inData('clinc150/val.jsonl'))).examples)
    .slice(0, LOOKUPS);
  process.env.FLIPWORD_CACHE = bench.scratch;
  heading(
    'Rows',
    'Index, s',
    'Calibrate, s',
    'Open stored, s',
    'One edit, ms',
    'Lookup, ms',
    '95th percentile',
    'True neighbours found',
    'Flag every row, s',
    'Peak MB',
  );
  for (const size of sizes) {
    const file = fileOf(bench, `rows-${size}`, grown(examples, size));
    const rows = { name: 'reference', examples: (await readDataSet(file)).examples };
    const registry = new ModelRegistry();
    await (await registry.openSentenceModel()).embed(['Starting', 'both of the lanes']);
    const indexing = await secondsOf(() => new Corpus(registry, rows, { file }).index());
    const reference = new Corpus(registry, rows, { file });
    const opening = await secondsOf(() => reference.index());
    const flagger = new Flagger(registry, { reference });
    const lookups: number[] = [];
    for (const row of asked)
      lookups.push(1000 * (await secondsOf(() => flagger.flag(row, { only: ['ood'] }))));
    const calibrating = defined(lookups.shift()) / 1000;
    reference.update({ ...rows, examples: rows.examples.with(0, defined(asked[0])) });
    const editing = await secondsOf(() => reference.index());

    const index = await reference.index();
    const vectors = await reference.vectorsOf(asked);
    const exact = await nearestOf(vectors, [...index.entries.values()], NEIGHBOURS, registry);
    const recall = (await index.nearest(vectors, NEIGHBOURS, {})).flatMap((found, query) =>
      found.map(({ item }) => Number(exact[query]?.some((near) => near.item === item))),
    );
    registry.close();

    let peak = 0;
    const flagging = await secondsOf(
      async () =>
        (peak = await peakMegabytes(
          ['flag', file, '--only', 'ood,malformed,mislabelled,conflict,duplicate'],
          { usesStored: true },
        )),
    );
    print(
      size.toLocaleString('en'),
      ...[indexing, calibrating, opening].map((seconds) => seconds.toFixed(1)),
      ...[1000 * editing, median(lookups), quantile(lookups, 0.95)].map((ms) => ms.toFixed(0)),
      `${(100 * mean(recall)).toFixed(0)}%`,
      ...[flagging, peak].map((figure) => figure.toFixed(0)),
    );
  }
}
