import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type CodeLens,
  type Diagnostic,
} from 'vscode-languageserver/node';
import { describeProgress, offerOf } from '../analyses/prompts/wording';
import { looseExample } from '../documents/dataSet';
import { percent, plural } from '../numbers';
import { type Code, DEFAULT_SEVERITIES, type Severity } from '../workspace/codes';
import { rangeOf } from '../workspace/findings';
import { placeInPromptFile } from '../workspace/promptFindings';
import type { Checker } from './checker';
import { diagnosticOf, SOURCE } from './diagnostics';
import type { BoundPrompt } from './promptChecker';
import { Commands, type Fix, type FixOrigin, type FixParams, plainTitle } from './protocol';
import type { Settings } from './settings';

/** Over each prompt: Attack, and what is known of it. */
export function promptLensesOf({ file, prompts }: Checker): CodeLens[] {
  return prompts.readable().flatMap((bound) => {
    const start = file.live.positionAt(bound.prompt.span.start);
    const range = { start, end: start };
    const verdict = verdictOf(prompts, bound);
    return [
      {
        range,
        command: { title: 'Attack the prompt', command: Commands.attack, arguments: [file.live.uri, range] },
      },
      ...(verdict ? [{ range, command: { title: verdict, command: '' } }] : []),
    ];
  });
}

function verdictOf(prompts: Checker['prompts'], bound: BoundPrompt): string | undefined {
  const studied = prompts.of(bound);
  if (!studied) return undefined;
  const { cases, right, isLabelled, spread } = studied.study;
  const brittle = prompts.findingsOf(bound).filter(({ code }) => code === 'brittle-instruction').length;
  return [
    isLabelled ? `${right} of ${plural(cases, 'case')} right` : plural(cases, 'case'),
    spread &&
      spread.lowest < spread.highest &&
      `${percent(spread.lowest)} to ${percent(spread.highest)} when reworded`,
    (brittle > 0 || studied.isDone) && plural(brittle, 'brittle word'),
    !studied.isDone && describeProgress(studied.study),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function promptDiagnosticsOf(
  { file, prompts }: Checker,
  { severity }: Settings['diagnostics'],
): Diagnostic[] {
  const all = prompts.readable();
  const found = all.flatMap((bound) =>
    prompts.findingsOf(bound).map((finding) => ({
      ...finding,
      span: placeInPromptFile(bound.place.file, bound.prompt, finding.span),
    })),
  );
  const notices = (all[0]?.notices ?? []).map((notice) => ({ ...notice, code: 'left-out' as const }));
  return [...found, ...notices].map(
    ({ code, span, message }: (typeof notices)[number] | (typeof found)[number]) =>
      diagnosticOf({
        ...{ code, message, range: rangeOf(file.live, span) },
        severity: (severity[code] ?? DEFAULT_SEVERITIES[code]) as Severity,
      }),
  );
}

/** What a fix needs to find the prompt again. */
export function promptOriginOf(uri: string, { prompt }: BoundPrompt): FixOrigin {
  return { uri, example: looseExample(prompt.text) };
}

/** The sturdiest wording is offered anywhere in its prompt. */
export function promptActionsAt(
  { file, prompts }: Checker,
  { range, context }: CodeActionParams,
): CodeAction[] {
  const selection = file.spanOf(range);
  const bound = prompts.at(selection);
  if (!bound) return [];
  const fixing = (title: string, fix: Fix, code?: Code): CodeAction => ({
    title: plainTitle(title),
    kind: CodeActionKind.QuickFix,
    diagnostics: context.diagnostics.filter(
      (each) => each.source === SOURCE && (!code || each.code === code),
    ),
    command: {
      title,
      command: Commands.fix,
      arguments: [{ origin: promptOriginOf(file.live.uri, bound), fix } satisfies FixParams],
    },
  });
  const study = prompts.of(bound)?.study;
  const offer = study && offerOf(study);
  const here = prompts.findingsOf(bound).filter((finding) => {
    const { start, end } = placeInPromptFile(bound.place.file, bound.prompt, finding.span);
    return start <= selection.end && selection.start <= end;
  });
  return [
    ...(offer
      ? [fixing(`Use the sturdiest wording: ${offer.title}`, { kind: 'reword', edits: offer.edits })]
      : []),
    ...here.map(({ code, entry }) =>
      fixing(`Ignore this finding (${code})`, { kind: 'ignore', entry }, code),
    ),
  ];
}
