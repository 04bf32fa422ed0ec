// Fits the judge's three networks and its word biases, and writes them to server/language/judge.
import { writeFileSync } from 'node:fs';
import { Command } from '@commander-js/extra-typings';
import pMap from 'p-map';
import { Language, ModelRegistry } from '../../server';
import { downloadWithBar, tell } from '../../server/cli/terminal';
import { changesBetween } from '../../server/language/judge/changes';
import { quickFeatures, slowFeatures } from '../../server/language/judge/features';
import { classify } from '../../server/language/judge/network';
import { refusalOf } from '../../server/language/judge/refusals';
import { isTypo, typoFeatures } from '../../server/language/judge/typoFeatures';
import { biasKeysOf } from '../../server/language/judge/wordBiases';
import { fitBiases } from './biases';
import { readPairs, SHARED_SET } from './pairs';
import { train } from './train';

const PAIRS_AT_ONCE = 32;
/** The shared swaps set the standard that the other labels follow. */
const SHARED_WEIGHT = 3;
const HIDDEN_UNITS = { typo: 3, quick: 16, full: 24 };

const { data } = new Command('npm run fit --')
  .option('--data <folder>', 'the benchmark data', '../shared/data')
  .parse()
  .opts();

async function main(registry: ModelRegistry): Promise<void> {
  const models = await new Language(registry, tell).models();
  const describe = async ({ original, variant }: { original: string; variant: string }) => {
    // The label of a pair with several edits does not say which is at fault.
    const [change, another] = changesBetween(original, variant) ?? [];
    if (!change || another) return {};
    if (isTypo(change)) return { typo: typoFeatures(change) };
    if (await refusalOf(change)) return {};
    const [[quick], slow] = await Promise.all([
      quickFeatures(models, [change], {}),
      slowFeatures(models, change, {}),
    ]);
    return { keys: biasKeysOf(change), quick, full: { ...quick, ...slow } };
  };
  const pairs = (await readPairs(data)).filter(({ isHeldOut }) => !isHeldOut);
  const described = await pMap(pairs, describe, { concurrency: PAIRS_AT_ONCE });

  const networkFor = (name: keyof typeof HIDDEN_UNITS) => {
    const samples = pairs.flatMap(({ label, set }, index) => {
      const features = described[index]?.[name];
      return features
        ? Array.from({ length: set === SHARED_SET ? SHARED_WEIGHT : 1 }, () => ({ features, label }))
        : [];
    });
    console.log(`${name}: ${samples.length} samples`);
    return train(samples, HIDDEN_UNITS[name]);
  };
  const networks = { typo: networkFor('typo'), quick: networkFor('quick'), full: networkFor('full') };
  const residuals = pairs.flatMap(({ label }, index) => {
    const { keys, full } = described[index] ?? {};
    return keys
      ? { keys, probability: classify(networks.full, full)[0] ?? 0, isValid: label === 'valid' }
      : [];
  });
  for (const [name, fitted] of Object.entries({ weights: networks, wordBiases: fitBiases(residuals) }))
    writeFileSync(`server/language/judge/${name}.json`, `${JSON.stringify(fitted)}\n`);
}

const registry = new ModelRegistry({ download: downloadWithBar(new AbortController().signal) });
void main(registry).finally(() => {
  registry.close();
});
