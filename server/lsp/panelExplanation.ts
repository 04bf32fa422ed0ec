import { URI } from 'vscode-uri';
import { ANCHOR_QUERIES } from '../analyses/explain/anchor';
import { type Explanation, EXPLANATIONS } from '../analyses/explain/explain';
import { MAX_MEANING_EDITS } from '../analyses/explain/ignoredEdits';
import { MAX_REDUCTION_QUERIES } from '../analyses/explain/shortest';
import type { Example } from '../documents/dataSet';
import { BINARY_EXTENSIONS } from '../documents/extensions';
import { extensionOf } from '../documents/reader';
import { isCancellation, messageOf } from '../errors';
import { Priority } from '../models/model';
import { isExternal, type ModelSource } from '../models/source';
import type { Examiner } from '../workspace/examiner';
import { trainingLocator } from '../workspace/trainingLines';
import { agreesTo } from './panelPrompt';
import type { ExplanationState } from './panelState';
import type { Services } from './services';

const CALLS = MAX_REDUCTION_QUERIES + ANCHOR_QUERIES.most + MAX_MEANING_EDITS;

interface PanelExplanation {
  source: ModelSource;
  example: Example;
  isAskedFor: boolean;
  open: () => Promise<Examiner>;
  show: (state: ExplanationState) => void;
  signal: AbortSignal;
}

/** Fills the panel's explanation, a part at a time. */
export async function explainForPanel(services: Services, request: PanelExplanation): Promise<void> {
  const { source, example, isAskedFor, open, show, signal } = request;
  if (isExternal(source) && !(isAskedFor && (await agreesTo(services, source, CALLS)))) {
    show({ status: 'unasked', calls: CALLS, parts: [] });
    return;
  }
  const isFit = source.kind === 'fit';
  const isOpenable = isFit && !BINARY_EXTENSIONS.some((extension) => extension === extensionOf(source.file));
  let state: ExplanationState = {
    status: 'running',
    parts: EXPLANATIONS.filter((name) => name !== 'training' || isFit),
    trainingUri: isOpenable ? URI.file(source.file).toString() : undefined,
  };
  const update = (change: Partial<ExplanationState>) => {
    if (!signal.aborted) show((state = { ...state, ...change }));
  };
  update({});
  try {
    const [examiner, located] = await Promise.all([
      open(),
      trainingLocator(source, services.openText.bind(services)),
    ]);
    const onProgress = (explanation: Explanation) => {
      update({ explanation: located(explanation) });
    };
    // The variants and the other sections come first.
    await examiner.explain(example, { only: state.parts, priority: Priority.visible, signal, onProgress });
    update({ status: 'done' });
  } catch (error) {
    update({ status: 'stopped', ...(!isCancellation(error) && { error: messageOf(error) }) });
  }
}
