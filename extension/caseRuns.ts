import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { defined, messageOf } from '../server/errors';
import {
  CaseResultNotification,
  ClearKnownFailuresRequest,
  RunCasesRequest,
  type ShownResult,
} from '../server/lsp/casesProtocol';
import { plural } from '../server/numbers';
import type { CaseResult } from '../server/workspace/caseRunner';
import { isBehaviourFile } from '../server/workspace/fileNames';
import { type CaseItem, type CasesFile, describe } from './casesFile';
import type { Client } from './client';
import { showingErrors } from './messages';

interface Fixed {
  file: CasesFile;
  entry: CaseItem;
}

/** Has the server run saved cases and behaviour tests, and shows their results. */
export class CaseRuns {
  private readonly listeners = new Map<string, (row: number, result: CaseResult | ShownResult) => void>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
  ) {
    context.subscriptions.push(
      client.languageClient.onNotification(CaseResultNotification, ({ runId, row, result }) =>
        this.listeners.get(runId)?.(row, result),
      ),
    );
  }

  async run(run: vscode.TestRun, request: vscode.TestRunRequest, files: CasesFile[]): Promise<void> {
    const { token } = run;
    // The server cannot stop while it opens a model, and the user need not wait for that.
    const cancelled = new Promise((resolve) => token.onCancellationRequested(resolve));
    const isInRequest = ({ item }: CasesFile) => request.include?.some((it) => isWithin(it, item)) ?? true;
    const fixed: Fixed[] = [];
    try {
      for (const file of files.filter(isInRequest)) {
        if (token.isCancellationRequested) break;
        await Promise.race([this.runFile(run, request, file, fixed), cancelled]);
      }
    } finally {
      run.end();
    }
    if (fixed.length > 0) showingErrors(() => this.offerToClear(fixed))();
  }

  private async runFile(
    run: vscode.TestRun,
    { include, exclude = [] }: vscode.TestRunRequest,
    file: CasesFile,
    fixed: Fixed[],
  ): Promise<void> {
    if (exclude.includes(file.item)) return;
    await file.list();
    if (file.item.error !== undefined) {
      run.errored(file.item, new vscode.TestMessage(file.item.error));
      return;
    }
    const isAmong = (items: readonly vscode.TestItem[], item: vscode.TestItem) =>
      items.some((other) => isWithin(item, other));
    const entries = [...file.cases.values()].filter(
      ({ item }) => (!include || isAmong(include, item)) && !isAmong(exclude, item),
    );
    if (entries.length === 0) return;
    const waiting = new Set(entries);
    for (const { item } of entries) run.started(item);

    const runId = randomUUID();
    this.listeners.set(runId, (row, result) => {
      const entry = entries[row];
      if (!entry || run.token.isCancellationRequested) return;
      waiting.delete(entry);
      // It may have been edited or removed since the run began.
      if (!file.cases.has(entry.item.id)) return;
      if ('lines' in result) reportTest(run, entry.item, result);
      else reportCase(run, entry, result);
      if (entry.isFixed) fixed.push({ file, entry });
    });
    try {
      const chosen = isBehaviourFile(file.uri.path)
        ? { text: file.text, ids: entries.map(({ item }) => item.id) }
        : { cases: entries.flatMap(({ saved }) => saved ?? []) };
      const params = { runId, uri: file.uri.toString(), ...chosen };
      const closing = await (await this.client.started()).sendRequest(RunCasesRequest, params, run.token);
      if (closing.length > 0 && !run.token.isCancellationRequested) run.appendOutput(asOutput(closing));
    } catch (error) {
      if (run.token.isCancellationRequested) return;
      for (const { item } of waiting) run.errored(item, new vscode.TestMessage(messageOf(error)));
    } finally {
      this.listeners.delete(runId);
    }
  }

  private async offerToClear(fixed: Fixed[]): Promise<void> {
    const marks = fixed.length === 1 ? 'Mark' : 'Marks';
    const isAccepted = await vscode.window.showInformationMessage(
      `Fixed: ${plural(fixed.length, 'known failure')}. Clear the ${marks.toLowerCase()}, so that a relapse fails?`,
      `Clear ${marks}`,
    );
    if (!isAccepted) return;
    const files = [...new Set(fixed.map(({ file }) => file))];
    const unsaved = files.find(({ document }) => document?.isDirty);
    if (unsaved) {
      throw new Error(
        `${vscode.workspace.asRelativePath(unsaved.uri)} has unsaved edits, so no mark was cleared. Save it, and run the cases again.`,
      );
    }
    const server = await this.client.started();
    for (const file of files) {
      const cases = fixed.filter((each) => each.file === file).flatMap(({ entry }) => entry.saved ?? []);
      await server.sendRequest(ClearKnownFailuresRequest, { uri: file.uri.toString(), cases });
      file.changed();
    }
  }
}

function located({ uri, range }: vscode.TestItem, message: vscode.TestMessage): vscode.TestMessage {
  return Object.assign(message, { location: uri && range && new vscode.Location(uri, range) });
}

/** The output is a terminal, which would obey the control characters in a user's text. */
function asOutput(lines: string[]): string {
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\r\n`).join('');
}

function reportTest(
  run: vscode.TestRun,
  item: vscode.TestItem,
  { outcome, title, lines }: ShownResult,
): void {
  run.appendOutput(asOutput([`${outcome}  ${title}`, ...lines.map((line) => `  ${line}`)]), undefined, item);
  const message = located(item, new vscode.TestMessage(lines.join('\n')));
  if (outcome === 'failed') run.failed(item, message);
  else if (outcome === 'error') run.errored(item, message);
  else run[outcome](item);
}

function reportCase(run: vscode.TestRun, entry: CaseItem, result: CaseResult): void {
  const { item } = entry;
  const { expected } = defined(entry.saved);
  entry.isFixed = result.outcome === 'fixed';
  describe(entry);
  switch (result.outcome) {
    case 'passed':
    case 'fixed':
      run.passed(item);
      break;
    case 'known':
      run.skipped(item);
      break;
    case 'failed': {
      const message = `Expected ${expected}; ${result.model} gives ${result.prediction}.`;
      run.failed(item, located(item, vscode.TestMessage.diff(message, expected, result.prediction)));
      break;
    }
    case 'error':
      run.errored(item, located(item, new vscode.TestMessage(result.error)));
  }
}

function isWithin(item: vscode.TestItem | undefined, ancestor: vscode.TestItem): boolean {
  return !!item && (item === ancestor || isWithin(item.parent, ancestor));
}
