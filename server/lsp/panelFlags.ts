import { Flagger } from '../analyses/flags/flagger';
import { FLAGS } from '../analyses/flags/flags';
import { hardNegatives, hasNegatives } from '../analyses/hardNegatives';
import type { Example } from '../documents/dataSet';
import { isCancellation, messageOf } from '../errors';
import type { ModelRegistry } from '../models/registry';
import type { Examiner } from '../workspace/examiner';
import type { Corpora } from './corpora';
import { remediesFor } from './fixes';
import { FlagGroup, flagsOnDisk } from './flagRows';
import type { PanelFlags } from './panelState';

const NEGATIVES_SHOWN = 3;
const TOO_LARGE =
  'The rows to compare it with are many, so they are indexed only by Flipword: Check Whole File.';

export interface FlagRequest {
  registry: ModelRegistry;
  corpora: Corpora;
  example: Example;
  signal: AbortSignal;
}

/** Declining is no failure. */
export async function downloadFlagModels(registry: ModelRegistry): Promise<void> {
  await registry
    .openSentenceModel()
    .then(() => registry.openMaskedModel())
    .catch((error: unknown) => {
      if (!isCancellation(error)) throw error;
    });
}

/** What the text can be compared with. If there is nothing, `notice` may say why. */
export async function comparedIn(
  corpora: Corpora,
): Promise<Awaited<ReturnType<Corpora['compared']>> & { notice?: string }> {
  if (corpora.isTooLarge) return { notice: TOO_LARGE };
  return corpora.compared().catch((error: unknown) => ({ notice: messageOf(error) }));
}

export async function flagsForPanel(
  { registry, corpora, example, signal }: FlagRequest,
  { model, options }: Examiner,
  isWritable: boolean,
): Promise<PanelFlags> {
  const { notice, own, reference } = await comparedIn(corpora);
  const onDisk = flagsOnDisk(registry);
  const only = onDisk.filter((name) => notice === undefined || !FlagGroup.compared.includes(name));
  const found = await new Flagger(registry, { ...options, own, reference, model }).flag(example, {
    only,
    signal,
  });
  const corpus = reference ?? own;
  const [negatives = []] =
    corpus && only.includes('ood') && hasNegatives(corpus)
      ? await hardNegatives(corpus, [example], { count: NEGATIVES_SHOWN, labels: options.labels, signal })
      : [];
  return {
    flags: FLAGS.flatMap((name) => {
      const flag = found[name];
      return flag
        ? { ...flag, name, remedies: flag.flagged && isWritable ? remediesFor(example, flag) : [] }
        : [];
    }),
    negatives,
    reference: reference?.rows.name,
    uri: corpora.openableUri,
    notice,
    needsDownload: onDisk.length < FLAGS.length,
  };
}
