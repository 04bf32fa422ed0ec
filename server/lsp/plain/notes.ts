// What the extension shows in lenses, pickers and the status bar. Here each is a diagnostic on the first line, with quick fixes.
import { proposalOf } from '../../models/external/approval';
import { DEMONSTRATION_MODEL, isExternal, type ModelSource, SMALL_WRITER } from '../../models/source';
import { plural } from '../../numbers';
import type { BindingChanges } from '../../workspace/bind';
import type { Code } from '../../workspace/codes';
import { CONFIG_NAME } from '../../workspace/fileNames';
import { describeMap, type LabelMap } from '../../workspace/labelCheck';
import { whyNoModel } from '../../workspace/promptBinding';
import type { Checker } from '../checker';
import { looksLikeData } from '../codeLenses';
import type { Services } from '../services';
import { fileOf } from '../uris';

export type Errand =
  | { kind: 'bind'; changes: BindingChanges }
  | { kind: 'approve'; id: string }
  | { kind: 'scan'; isOn: boolean }
  | { kind: 'download' | 'downloadHelpers' };

export interface Note {
  code: Code;
  message: string;
  offers: { title: string; errand: Errand }[];
}

/** Throws if the file or flipword.json cannot be read, which another diagnostic says. */
export function notesOn(checker: Checker, services: Services): Note[] {
  const { file, prompts, results, obstacle } = checker;
  const { source } = file.bound();
  if (!source) return unbound(checker, services);
  if (file.snapshot().rowCount + prompts.readable().length === 0) return [];
  if (obstacle) return [obstacle === 'approval' ? unapproved(source) : notDownloaded(source)];
  if (!results.basis) return [];
  const { labels } = results.basis.examiner;
  return [
    ...unknownLabels(labels),
    ...(labels.isMismatch ? [] : [...withoutHelpers(services), ...partlyChecked(checker, source, services)]),
  ];
}

function unbound(checker: Checker, { bindings }: Services): Note[] {
  const { uri } = checker.file.live;
  const [prompt] = checker.prompts.readable();
  if (fileOf(uri) === undefined || !(prompt ?? looksLikeData(checker.file))) return [];
  const why = prompt ? whyNoModel(prompt) : 'This file has no model.';
  const models = [...bindings.namedModels(uri), prompt ? SMALL_WRITER : DEMONSTRATION_MODEL];
  return [
    {
      code: 'left-out',
      message: `${why} To have it checked, bind it to one in ${CONFIG_NAME}.`,
      offers: [...new Set(models)].map((model) => binding(`Check this file with ${model}`, { model })),
    },
  ];
}

function unapproved(source: ModelSource): Note {
  const proposal = isExternal(source) ? proposalOf(source) : undefined;
  const { id = '', namedBy = '', action = '' } = proposal ?? {};
  return {
    code: 'cannot-check',
    message: `${namedBy} would ${action}. If you trust it, allow that with the quick fix on this line.`,
    offers: [{ title: `Allow Flipword to ${action}`, errand: { kind: 'approve', id } }],
  };
}

function notDownloaded({ name }: ModelSource): Note {
  return {
    code: 'cannot-check',
    message: `${name} needs a download. Run "flipword fetch", or use the quick fix on this line.`,
    offers: [{ title: `Download what ${name} needs`, errand: { kind: 'download' } }],
  };
}

function unknownLabels({ notice, choices, isMismatch }: LabelMap): Note[] {
  if (!notice) return [];
  const maps = [choices?.suggested, choices?.doubted].flatMap((labels) =>
    labels ? binding(`Map the labels: ${describeMap(labels)}`, { labels }) : [],
  );
  return [
    {
      code: 'unknown-labels',
      message: `${notice} ${isMismatch ? 'Nothing is checked until you map' : 'Map'} them with "labels" in the file's binding in ${CONFIG_NAME}.`,
      offers: [...maps, binding('Treat this file as unlabelled', { labelColumn: null })],
    },
  ];
}

function withoutHelpers({ language, settings }: Services): Note[] {
  if (settings.diagnostics.severity['wording-flip'] === 'off' || language.isOnDisk()) return [];
  return [
    {
      code: 'left-out',
      message:
        'Rewordings and most flags need two helper models. Run "flipword fetch", or use the quick fix on this line.',
      offers: [{ title: 'Download the helper models', errand: { kind: 'downloadHelpers' } }],
    },
  ];
}

function partlyChecked(
  { file, publisher, isScanning }: Checker,
  source: ModelSource,
  { editor }: Services,
): Note[] {
  const { rowCount } = file.snapshot();
  const { firstLine, lastLine } = file.viewport;
  const isAllNear = firstLine === 0 && lastLine + 1 >= file.live.lineCount;
  const { complete } = publisher.summary;
  if (complete >= rowCount || (!isScanning && (isAllNear || editor.checksWhole?.(source, rowCount))))
    return [];
  const progress = `${complete.toLocaleString('en')} of ${plural(rowCount, 'row')} checked in full`;
  return [
    {
      code: 'left-out',
      message: isScanning
        ? `${progress} so far.`
        : `${progress}. Rows are checked near where you edit or hover; the quick fix on this line checks all.`,
      offers: [
        {
          title: isScanning ? 'Stop checking all rows' : 'Check all rows',
          errand: { kind: 'scan', isOn: !isScanning },
        },
      ],
    },
  ];
}

function binding(title: string, changes: BindingChanges): Note['offers'][number] {
  return { title, errand: { kind: 'bind', changes } };
}
