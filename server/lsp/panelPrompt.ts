import path from 'node:path';
import { defined, isCancellation, messageOf } from '../errors';
import { describeCalls } from '../models/external/chat';
import { Priority } from '../models/model';
import type { ModelSource } from '../models/source';
import type { Checker } from './checker';
import type { HelperDownload, PromptState } from './panelState';
import type { BoundPrompt } from './promptChecker';
import { promptOriginOf } from './promptViews';
import { ConfirmRequest } from './protocol';
import type { Services } from './services';

/** Whether the user wants to spend that many calls, where they cost anything. */
export async function agreesTo(
  { connection }: Services,
  source: ModelSource,
  calls: number,
): Promise<boolean> {
  return (
    source.kind !== 'chat' ||
    connection.sendRequest(ConfirmRequest, {
      question: `Send these to ${source.name}?`,
      detail: describeCalls(source, calls),
      yes: 'Send',
    })
  );
}

/** Fills the panel for one prompt, a variation at a time. */
export async function studyForPanel(
  { language }: Services,
  { file, prompts }: Checker,
  bound: BoundPrompt,
  {
    download,
    show,
    signal,
  }: { download?: HelperDownload; show: (state: PromptState) => void; signal: AbortSignal },
): Promise<void> {
  const { place, prompt, source, casesFile } = bound;
  let state: PromptState = {
    status: 'running',
    place: `${path.basename(place.file)}:${file.live.positionAt(prompt.span.start).line + 1}`,
    origin: promptOriginOf(file.live.uri, bound),
    model: defined(source).name,
    casesFile: casesFile === place.file ? undefined : path.basename(casesFile),
    needsWordingModels: false,
  };
  const update = (change: Partial<PromptState>) => {
    show((state = { ...state, ...change }));
  };
  update({});
  signal.addEventListener('abort', () => {
    if (state.status === 'running') update({ status: 'stopped' });
  });
  try {
    if (download) {
      await language.models().catch((error: unknown) => {
        if (!isCancellation(error)) throw error;
      });
    }
    const study = await prompts.study(bound, { priority: Priority.cursor, signal }, (soFar) => {
      update({ study: soFar });
    });
    update({ study, status: 'done', needsWordingModels: !language.isOnDisk() });
  } catch (error) {
    update({ status: 'stopped', ...(!isCancellation(error) && { error: messageOf(error) }) });
  }
}
