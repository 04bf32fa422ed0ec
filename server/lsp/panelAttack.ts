import { MIN_REFERENCE_TEXTS, outOfDistribution, referenceFor } from '../analyses/outOfDistribution';
import type { Example } from '../documents/dataSet';
import { isCancellation, messageOf } from '../errors';
import type { Language } from '../language/language';
import { type Model, Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { ModelSource } from '../models/source';
import type { Examiner } from '../workspace/examiner';
import { describeLeftOut, describeUnread } from '../workspace/findings';
import type { Distribution, HelperDownload, PanelState } from './panelState';

const VARIANTS_SHOWN = 5;

export interface PanelAttack {
  registry: ModelRegistry;
  language: Language;
  source: ModelSource;
  example: Example;
  place: string;
  /** The texts of the file's other rows. */
  otherTexts: string[];
  download?: HelperDownload;
  examinerFor: (model: Model) => Examiner;
  show: (state: PanelState) => void;
  signal: AbortSignal;
}

/** Fills the panel for one example: its prediction, then its variants, then the slower analyses. */
export async function attackForPanel(request: PanelAttack): Promise<void> {
  const { registry, language, source, example, place, signal } = request;
  const { text, label } = example;
  let state: PanelState = {
    status: 'running',
    place,
    text,
    label,
    model: source.name,
    notices: [],
    variants: [],
  };
  const update = (change: Partial<PanelState>) => {
    request.show((state = { ...state, ...change }));
  };
  update({});
  // Opening a model cannot be interrupted, but the user need not wait for it.
  signal.addEventListener('abort', () => {
    if (state.status === 'running') update({ status: 'stopped' });
  });
  try {
    const model = await registry.open(source);
    const examiner = request.examinerFor(model);
    const urgent = { priority: Priority.cursor, signal };
    const verdict = await examiner.predict(example, urgent);
    const labelNotices =
      label !== null && verdict.correct === null && examiner.labels.notice ? [examiner.labels.notice] : [];
    update({ verdict, searchPrecision: model.searchPrecision, notices: labelNotices });

    if (request.download === 'downloadWordingModels') {
      await language.models().catch((error: unknown) => {
        if (!isCancellation(error)) throw error;
      });
    }
    const { outcome, queries, variants, unread, leftOut } = await examiner.attack(example, {
      ...urgent,
      language: language.isOnDisk() ? language : undefined,
      variants: VARIANTS_SHOWN,
      onFlips: (flips) => {
        update({ variants: flips });
      },
    });
    const notices = [...labelNotices, ...(unread ? [describeUnread(unread, model.name)] : [])];
    update({
      result: { outcome, queries },
      variants,
      notices,
      leftOut: leftOut && {
        message: describeLeftOut(leftOut),
        needsDownload: leftOut.reason === 'no-helpers',
      },
    });

    update({ sensitivity: await examiner.typos(example, urgent) });
    update({ distribution: await distributionOf(request), status: 'done' });
  } catch (error) {
    update({ status: 'stopped', ...(!isCancellation(error) && { error: messageOf(error) }) });
  }
}

async function distributionOf(request: PanelAttack): Promise<Distribution> {
  const { registry, example, otherTexts, download, signal } = request;
  const reference = referenceFor(example.text, otherTexts);
  if (!reference)
    return {
      kind: 'unavailable',
      reason: `This needs a data file with ${MIN_REFERENCE_TEXTS} other rows to compare with.`,
    };
  if (download !== 'downloadSentenceModel' && !registry.isSentenceModelOnDisk())
    return { kind: 'needsDownload' };
  try {
    const model = await registry.openSentenceModel();
    return { kind: 'measured', ...(await outOfDistribution(model, example.text, reference, { signal })) };
  } catch (error) {
    signal.throwIfAborted();
    return isCancellation(error)
      ? { kind: 'needsDownload' }
      : { kind: 'unavailable', reason: messageOf(error) };
  }
}
