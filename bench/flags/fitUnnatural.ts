// Fits the `unnatural` flag on the texts that are not held out, and writes server/analyses/flags/unnatural/weights.json.
import { writeFileSync } from 'node:fs';
import { Command } from '@commander-js/extra-typings';
import { DEMONSTRATION_MODEL, locateModel, ModelRegistry } from '../../server';
import { suspicionBy } from '../../server/analyses/flags/unnatural/probe';
import { responseFeatures, responseOf, withResponse } from '../../server/analyses/flags/unnatural/response';
import { withLineBreaks } from '../../server/analyses/flags/unnatural/scan';
import {
  blameOf,
  examine,
  logOddsBy,
  reweighed,
  summaryOf,
} from '../../server/analyses/flags/unnatural/suspects';
import { downloadWithBar } from '../../server/cli/terminal';
import { defined } from '../../server/errors';
import type { Features } from '../../server/language/judge/network';
import { mean, percent, quantile, sigmoid } from '../../server/numbers';
import { rounded, train } from '../judge/train';
import { keyOf } from './heldOut';
import { keeper } from './unnatural/keeper';
import { scanText } from './unnatural/scans';
import { balanced, generateTexts, readAttacks, type Text, thinned } from './unnatural/texts';
import { trainProbe } from './unnatural/trainProbe';

const FOLDS = [0, 1, 2];
const HIDDEN_UNITS = 6;
const FALSE_ALARMS = 0.025;

const { data, cache } = new Command('npm run fit:unnatural --')
  .option('--data <folder>', 'the benchmark data', '../shared/data')
  .option('--cache <folder>', 'where to keep the slow steps; empty it when their code changes')
  .parse()
  .opts();

/** The key's last bit says whether a text is held out. */
const foldOf = ({ original }: Text) => (keyOf(original) >>> 1) % FOLDS.length;

function networkFor(samples: { features: Features; isTampered: boolean }[]) {
  const labelled = samples.map(({ features, isTampered }) => ({ features, label: String(isTampered) }));
  return train(labelled, HIDDEN_UNITS, ['true', 'false']);
}

async function main(registry: ModelRegistry): Promise<void> {
  const { keep, keepEach } = keeper(cache);
  const masked = await registry.openMaskedModel();
  const victim = await registry.open(locateModel(DEMONSTRATION_MODEL, '.', {}), []);
  const texts = [...(await readAttacks(data)), ...(await generateTexts(data))];
  const scanned = await keepEach(texts, (text) => scanText(masked, text));
  const probeWithout = (fold?: number) =>
    keep([fold, texts], () =>
      trainProbe(scanned.flatMap((text) => (foldOf(text) === fold ? [] : text.words))),
    );

  // The networks must learn how far to trust a probe on text that is new to it.
  const probes = await Promise.all(FOLDS.map(async (fold) => suspicionBy(await probeWithout(fold))));
  const probed = thinned(scanned).map(({ words, ...text }) => {
    const suspicionOf = defined(probes[foldOf(text)]);
    return {
      ...text,
      suspects: words.map(({ vector, ...word }) => ({ ...word, suspicion: suspicionOf(vector) })),
    };
  });
  const examined = await keepEach(probed, async (row) => ({
    ...row,
    examined: await examine(masked, withLineBreaks(row.text), row.suspects, {}),
  }));
  const word = networkFor(
    examined.flatMap((row) =>
      row.examined.flatMap(({ features, start }) =>
        features
          ? { features, isTampered: row.suspects.some((each) => each.start === start && each.isForeign) }
          : [],
      ),
    ),
  );

  const summarised = examined.map(({ text, original, file, kind, examined }) => {
    const suspects = reweighed(word, examined);
    const blame = blameOf(withLineBreaks(text), suspects);
    return { text, original, file, kind, blame, features: summaryOf(suspects), isTampered: kind !== 'clean' };
  });
  const text = networkFor(balanced(summarised));
  const asked = await keepEach(summarised, async (row) => ({
    ...row,
    response:
      row.blame &&
      (await responseOf(victim, { text: row.text, field: 'text' }, row.blame, { approximate: true })),
  }));
  const response = networkFor(
    balanced(asked).flatMap((row) =>
      row.response ? { ...row, features: responseFeatures(logOddsBy(text, row.features), row.response) } : [],
    ),
  );

  const clean = asked
    .filter(({ isTampered }) => !isTampered)
    .map((row) => ({
      ...row,
      score: sigmoid(withResponse(response, logOddsBy(text, row.features), row.response)),
    }));
  const threshold = rounded(
    quantile(
      clean.map(({ score }) => score),
      1 - FALSE_ALARMS,
    ),
  );
  for (const file of new Set(clean.map((row) => row.file))) {
    const alarms = clean.filter((row) => row.file === file).map(({ score }) => Number(score >= threshold));
    console.log(`${file}: ${percent(mean(alarms))} of ${alarms.length} clean texts flagged`);
  }
  console.log(
    `The probe had ${texts.length} texts, and the networks ${asked.length}. The threshold is ${threshold}.`,
  );
  const weights = { threshold, word, text, response, probe: await probeWithout() };
  writeFileSync('server/analyses/flags/unnatural/weights.json', `${JSON.stringify(weights)}\n`);
}

const registry = new ModelRegistry({ download: downloadWithBar(new AbortController().signal) });
void main(registry).finally(() => {
  registry.close();
});
