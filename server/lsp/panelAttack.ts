import path from 'node:path';
import { MIN_REFERENCE_TEXTS, outOfDistribution, referenceFor } from '../analyses/outOfDistribution';
import { RECIPES } from '../attack/recipes';
import type { Example } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { isCancellation, messageOf } from '../errors';
import type { Language } from '../language/language';
import { partnerOf, Priority } from '../models/model';
import { predictionOf } from '../models/prediction';
import type { ModelRegistry } from '../models/registry';
import type { Examiner } from '../workspace/examiner';
import { describeLeftOut, describeUnread } from '../workspace/findings';
import { withTopScores } from '../workspace/rowCheck';
import type { Bound } from './bindings';
import type { Comparison, Distribution, HelperDownload, PanelChoices, PanelState } from './panelState';

const VARIANTS_SHOWN = 8;

export interface PanelAttack extends Omit<PanelChoices, 'compareWith'> {
  registry: ModelRegistry;
  language: Language;
  example: Example;
  heading: Pick<PanelState, 'place' | 'origin' | 'model' | 'canAddRow' | 'canSave'>;
  /** All the rows of its file. */
  examples: () => Example[];
  reference: Bound['reference'];
  download?: HelperDownload;
  open: () => Promise<Examiner>;
  second?: { name: string; open: () => Promise<Examiner> };
  show: (state: PanelState) => void;
  signal: AbortSignal;
}

/** Fills the panel for one example: its prediction, then its variants, then the slower analyses. */
export async function attackForPanel(request: PanelAttack): Promise<void> {
  const { language, example, recipe = 'default', second, signal } = request;
  let state: PanelState = {
    ...request.heading,
    status: 'running',
    partner: partnerOf(example),
    recipes: RECIPES.map(({ name, summary }) => ({ name, summary })),
    recipe,
    targets: [],
    notices: [],
    variants: [],
    comparison: second && { model: second.name },
  };
  const update = (change: Partial<PanelState>) => {
    request.show((state = { ...state, ...change }));
  };
  const urgent = { priority: Priority.cursor, signal };
  let opening: Promise<Examiner> | undefined;
  /** The second model's trouble is its own, and does not stop the attack. */
  const compare = async (measure: (examiner: Examiner) => Promise<Partial<Comparison>>) => {
    if (!second || state.comparison?.error !== undefined) return;
    const change = await (opening ??= second.open())
      .then(measure)
      .catch((error: unknown) => ({ error: messageOf(error) }));
    signal.throwIfAborted();
    update({ comparison: { model: second.name, ...state.comparison, ...change } });
  };

  update({});
  // Opening a model cannot be interrupted, but the user need not wait for it.
  signal.addEventListener('abort', () => {
    if (state.status === 'running') update({ status: 'stopped' });
  });
  try {
    const examiner = await request.open();
    const { model, labels } = examiner;
    const { verdict, unread } = await examiner.answer(example, urgent);
    const target = model.labels.find((label) => label === request.target);
    update({
      ...{
        verdict: withTopScores(verdict),
        searchPrecision: model.searchPrecision,
        targets: model.labels,
        target,
      },
      notices: [
        ...(example.label !== null && verdict.correct === null && labels.notice ? [labels.notice] : []),
        ...(unread ? [describeUnread(unread, model.name)] : []),
      ],
    });
    await compare(async (other) => ({ verdict: withTopScores(await other.predict(example, urgent)) }));

    if (request.download === 'downloadWordingModels') {
      await language.models().catch((error: unknown) => {
        if (!isCancellation(error)) throw error;
      });
    }
    const { outcome, queries, variants, leftOut } = await examiner.attack(example, {
      ...{ ...urgent, recipe, target, variants: VARIANTS_SHOWN },
      language: language.isOnDisk() ? language : undefined,
      onFlips: (flips) => {
        update({ variants: flips.map(withTopScores) });
      },
    });
    update({
      result: { outcome, queries },
      variants: variants.map(withTopScores),
      leftOut: leftOut && {
        message: describeLeftOut(leftOut),
        needsDownload: leftOut.reason === 'no-helpers',
      },
    });
    await compare(async ({ model: other }) => {
      const texts = variants.map(({ text }) => text);
      const outputs = await other.predict(texts, { ...urgent, subject: example });
      return { answers: outputs.map((output) => withTopScores(predictionOf(other, output))) };
    });

    const importance = await examiner.importance(example, urgent);
    update({ importance: importance.map((part) => ({ ...part, without: withTopScores(part.without) })) });
    const { slips, ...sensitivity } = await examiner.typos(example, urgent);
    update({
      sensitivity: { ...sensitivity, slips: { ...slips, flipped: slips.flipped.map(withTopScores) } },
    });
    await compare(async (other) => ({ flipRate: (await other.typos(example, urgent)).flipRate }));
    update({ distribution: await distributionOf(request), status: 'done' });
  } catch (error) {
    update({ status: 'stopped', ...(!isCancellation(error) && { error: messageOf(error) }) });
  }
}

async function distributionOf(request: PanelAttack): Promise<Distribution> {
  const { registry, example, reference, download, signal } = request;
  try {
    const examples = reference
      ? (await readDataSet(reference.file, reference.columns)).examples
      : request.examples();
    const texts = referenceFor(
      example.partOf ?? example.text,
      examples.map(({ text }) => text),
    );
    if (!texts) {
      return {
        kind: 'unavailable',
        reason: `This needs a data file with ${MIN_REFERENCE_TEXTS} other rows to compare with.`,
      };
    }
    if (download !== 'downloadSentenceModel' && !registry.isSentenceModelOnDisk())
      return { kind: 'needsDownload' };
    const model = await registry.openSentenceModel();
    const measure = await outOfDistribution(model, example.text, texts, { signal });
    return { kind: 'measured', ...measure, reference: reference && path.basename(reference.file) };
  } catch (error) {
    signal.throwIfAborted();
    return isCancellation(error)
      ? { kind: 'needsDownload' }
      : { kind: 'unavailable', reason: messageOf(error) };
  }
}
