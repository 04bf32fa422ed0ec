import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { BEHAVIOUR_GLOB, CASES_NAME } from '../server/workspace/fileNames';
import { CaseRuns } from './caseRuns';
import { CasesFile } from './casesFile';
import type { Client } from './client';

const PATTERNS = [CASES_NAME, BEHAVIOUR_GLOB].map((name) => `**/${name}`);
const TYPING_PAUSE_MS = 250;

/** Keeps the workspace's saved cases and behaviour tests in the Test Explorer. */
export class TestExplorer {
  private readonly files = new Map<string, CasesFile>();
  private readonly runs: CaseRuns;
  /** It exists only while such a file does, since it brings the Testing icon with it. */
  private controller?: vscode.TestController;

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
  ) {
    this.runs = new CaseRuns(context, client);
    const watchers = PATTERNS.map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
    // A folder that is deleted or renamed is reported without the files in it.
    const deletions = vscode.workspace.createFileSystemWatcher('**', true, true, false);
    const fileAt = (uri: vscode.Uri) => this.files.get(uri.toString());
    const pauses = new Map<CasesFile, NodeJS.Timeout>();
    context.subscriptions.push(
      ...watchers.flatMap((watcher) => [
        watcher,
        watcher.onDidCreate(this.found.bind(this)),
        watcher.onDidChange(this.found.bind(this)),
      ]),
      deletions,
      deletions.onDidDelete(({ path }) => {
        if ([...this.files.values()].some(({ uri }) => uri.path.startsWith(path))) void this.search();
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.search()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.search()),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => fileAt(uri)?.list()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => fileAt(uri)?.changed()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const file = fileAt(document.uri);
        if (!file) return;
        clearTimeout(pauses.get(file));
        pauses.set(file, setTimeout(file.changed.bind(file), TYPING_PAUSE_MS));
      }),
      { dispose: () => this.controller?.dispose() },
    );
    void this.search();
  }

  private async search(): Promise<void> {
    for (const pattern of PATTERNS)
      for (const uri of await vscode.workspace.findFiles(pattern, '**/node_modules/**')) this.found(uri);
    for (const [id, { uri }] of this.files) {
      if (existsSync(uri.fsPath) && vscode.workspace.getWorkspaceFolder(uri)) continue;
      this.files.delete(id);
      this.controller?.items.delete(id);
    }
    if (this.files.size > 0) return;
    this.controller?.dispose();
    this.controller = undefined;
  }

  private found(uri: vscode.Uri): void {
    if (vscode.workspace.asRelativePath(uri).split('/').includes('node_modules')) return;
    const known = this.files.get(uri.toString());
    if (known) {
      known.changed();
      return;
    }
    const controller = (this.controller ??= this.createController());
    const file = new CasesFile(uri, controller, this.client);
    this.files.set(file.item.id, file);
    controller.items.add(file.item);
    // An open file shows a Run button beside each case.
    if (file.document) void file.list();
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController('flipword', 'Flipword');
    controller.resolveHandler = (item) => item && this.files.get(item.id)?.list();
    controller.refreshHandler = () => this.search();
    controller.createRunProfile(
      'Run',
      vscode.TestRunProfileKind.Run,
      (request) => this.runs.run(controller.createTestRun(request), request, [...this.files.values()]),
      true,
    );
    return controller;
  }
}
