import path from 'node:path';
import { MIN_REFERENCE_TEXTS, outOfDistribution, referenceFor } from '../analyses/outOfDistribution';
import type { Example } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { isCancellation, messageOf } from '../errors';
import type { Language } from '../language/language';
import { type Model, partnerOf, Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { ModelSource } from '../models/source';
import type { Examiner } from '../workspace/examiner';
import { describeLeftOut, describeUnread } from '../workspace/findings';
import type { Bound } from './bindings';
import type { Distribution, HelperDownload, PanelState } from './panelState';

const VARIANTS_SHOWN = 5;

export interface PanelAttack {
  registry: ModelRegistry;
  language: Language;
  source: ModelSource;
  example: Example;
  place: string;
  /** All the rows of its file. */
  examples: Example[];
  reference: Bound['reference'];
  download?: HelperDownload;
  examinerFor: (model: Model) => Promise<Examiner>;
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
    partner: partnerOf(example),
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
    const model = await registry.open(source, request.examples);
    const examiner = await request.examinerFor(model);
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
  const { registry, example, reference, download, signal } = request;
  try {
    const { examples } = reference ? await readDataSet(reference.file, reference.columns) : request;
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
