import { Corpus, ModelRegistry, readDataSet } from '../../server';
import { centreOf } from '../../server/analyses/corpus/clusters';
import { nearestOf } from '../../server/analyses/corpus/nearest';
import { FALSE_ALARM_RATES } from '../../server/analyses/flags/flags';
import { defined } from '../../server/errors';
import { dot, mean } from '../../server/numbers';
import { Random } from '../../server/text/random';
import { heading, print } from '../report';
import { type Bench, fileOf, flagged, type Row, separation, shareFlagged, shareOf } from './scoring';

const PLAIN_NEIGHBOURS = 5;
const HELD_OUT = { intents: 0.25, rows: 0.15 };
const CHANGED_SHARE = 0.05;
/** No constant was set with these. */
const SEEDS = [101, 102, 103];

const rowsIn = async ({ inData }: Bench, file: string) => (await readDataSet(inData(file))).examples;

async function vectorsOf(rows: readonly Row[], registry: ModelRegistry) {
  const model = await registry.openSentenceModel();
  return (await model.embed(rows.map(({ text }) => text))).map((vector) => ({ vector }));
}

export async function ood(bench: Bench) {
  const registry = new ModelRegistry();
  const { usual } = FALSE_ALARM_RATES;
  heading(
    'ood',
    'Plain neighbours',
    'AUROC',
    `False alarms at ${100 * usual}%`,
    'Caught',
    'False alarms at 1%',
    'At 5%',
  );
  const compare = async (reference: Row[], inside: Row[], outsides: Record<string, Row[]>) => {
    const rows = [inside, ...Object.values(outsides)].flat();
    const { flags } = await flagged(bench, 'ood', rows, '--reference', fileOf(bench, 'reference', reference));
    const queries = (await vectorsOf(rows, registry)).map(({ vector }) => vector);
    const plain = (
      await nearestOf(queries, await vectorsOf(reference, registry), PLAIN_NEIGHBOURS, registry)
    ).map((found) => ({ score: 1 - mean(found.map(({ similarity }) => similarity)) }));
    const [usualFlags, usualPlain] = [flags.splice(0, inside.length), plain.splice(0, inside.length)];
    for (const [name, { length }] of Object.entries(outsides)) {
      const outside = flags.splice(0, length);
      print(
        ...[name, separation(usualPlain, plain.splice(0, length)), separation(usualFlags, outside)],
        ...[shareFlagged(usualFlags), shareFlagged(outside)],
        ...[0.01, 0.05].map((rate) => shareOf(usualFlags.map(({ score }) => (score ?? 0) > 1 - rate))),
      );
    }
  };
  await compare(await rowsIn(bench, 'clinc150/train.jsonl'), await rowsIn(bench, 'clinc150/val.jsonl'), {
    'CLINC150, oos_val': await rowsIn(bench, 'clinc150/oos_val.jsonl'),
    'CLINC150, oos_train': await rowsIn(bench, 'clinc150/oos_train.jsonl'),
  });

  const random = new Random(defined(SEEDS[0]), 'held out');
  const rows = random.shuffled(await rowsIn(bench, 'banking77/train.jsonl'));
  const intents = random.shuffled([...new Set(rows.map(({ label }) => label))]);
  const isKnown = ({ label }: Row) => intents.indexOf(label ?? null) >= intents.length * HELD_OUT.intents;
  const asked = rows.splice(0, rows.length * HELD_OUT.rows);
  await compare(rows.filter(isKnown), asked.filter(isKnown), {
    'BANKING77, held-out intents': asked.filter((row) => !isKnown(row)),
  });
  registry.close();
}

export async function mislabelled(bench: Bench) {
  const registry = new ModelRegistry();
  const rows = await rowsIn(bench, 'banking77/train.jsonl');
  const points = await vectorsOf(rows, registry);
  const { labels } = new Corpus(registry, { name: '', examples: rows });
  registry.close();
  const centres = new Map(
    labels.map((label) => [label, centreOf(points.filter((_, place) => rows[place]?.label === label))]),
  );
  const nearestTo = (vector: Float32Array, others: string[]) =>
    others.reduce((a, b) =>
      dot(vector, defined(centres.get(a))) > dot(vector, defined(centres.get(b))) ? a : b,
    );
  const ways: Record<string, (place: number, others: string[], random: Random) => string> = {
    'At random': (_, others, random) => random.pick(others),
    "The label nearest the row's label": (place, others) =>
      nearestTo(defined(centres.get(rows[place]?.label ?? '')), others),
    'The label nearest the row itself': (place, others) => nearestTo(defined(points[place]).vector, others),
  };

  heading(
    'mislabelled, 5% of BANKING77',
    'Of the top 5%, changed',
    'Of those changed, flagged',
    'Right label offered',
    'Others flagged',
    'Seconds',
  );
  for (const [name, change] of Object.entries(ways)) {
    for (const seed of name === 'At random' ? SEEDS : SEEDS.slice(0, 1)) {
      const random = new Random(seed, name);
      const changed = new Set(
        random.shuffled([...rows.keys()]).slice(0, Math.round(rows.length * CHANGED_SHARE)),
      );
      const noisy = rows.map(({ text, label }, place) => ({
        text,
        label: changed.has(place)
          ? change(
              place,
              labels.filter((other) => other !== label),
              random,
            )
          : label,
      }));
      const { flags, seconds } = await flagged(bench, 'mislabelled', noisy);
      const top = [...flags.keys()]
        .sort((a, b) => (flags[b]?.score ?? 0) - (flags[a]?.score ?? 0))
        .slice(0, changed.size);
      const caught = [...changed].filter((place) => flags[place]?.flagged);
      print(
        `${name}, seed ${seed}`,
        shareOf(top.map((place) => changed.has(place))),
        shareFlagged(flags.filter((_, place) => changed.has(place))),
        shareOf(caught.map((place) => flags[place]?.likelyLabel === rows[place]?.label)),
        shareFlagged(flags.filter((_, place) => !changed.has(place))),
        seconds.toFixed(0),
      );
    }
  }
}
