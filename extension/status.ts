import * as vscode from 'vscode';
import { Commands, type FileStatus, plainTitle, REMEDIES, StatusNotification } from '../server/lsp/protocol';
import { percent, plural } from '../server/numbers';
import { pick } from './binding';
import { type Client, mayBeData } from './client';

const MAX_NAME_LENGTH = 24;

/** The status bar's item: the active file's model and progress, with a menu. A scan shows from any file. */
export class Status {
  private readonly changes = new vscode.EventEmitter<FileStatus>();
  readonly onDidChange = this.changes.event;
  private readonly item = vscode.window.createStatusBarItem(
    'flipword.status',
    vscode.StatusBarAlignment.Right,
  );
  private readonly files = new Map<string, FileStatus>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
  ) {
    this.item.name = 'Flipword';
    const draw = this.draw.bind(this);
    context.subscriptions.push(
      this.item,
      client.languageClient.onNotification(StatusNotification, (status) => {
        this.files.set(status.uri, status);
        draw();
        this.changes.fire(status);
      }),
      vscode.window.onDidChangeActiveTextEditor(draw),
      vscode.workspace.onDidGrantWorkspaceTrust(draw),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (this.files.delete(uri.toString())) draw();
      }),
    );
    draw();
  }

  async showMenu(): Promise<void> {
    const { uri, obstacle, isScanning, model } = this.shown() ?? {};
    const entry = (label: string, command: string, description?: string) => ({
      label,
      description,
      value: command,
    });
    const command = await pick('Flipword', [
      ...(obstacle ? [entry(REMEDIES[obstacle].title, REMEDIES[obstacle].command)] : []),
      ...(this.client.activity === 'on'
        ? [entry('Pause checking', Commands.pause, 'in this workspace')]
        : []),
      isScanning
        ? entry('Stop checking the whole file', Commands.stopScan)
        : entry('Check the whole file', Commands.scan),
      entry('Show the report', Commands.report),
      entry('Choose another model…', Commands.chooseModel, model && plainTitle(model)),
      entry('Show the log', Commands.showLog),
    ]);
    if (command) await vscode.commands.executeCommand(command, uri);
  }

  private shown(): FileStatus | undefined {
    const active = this.files.get(vscode.window.activeTextEditor?.document.uri.toString() ?? '');
    const scanned = [active, ...this.files.values()].find((status) => status?.isScanning);
    return scanned ?? ((active?.model ?? active?.error) ? active : undefined);
  }

  private draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = this.shown();
    if (!vscode.workspace.isTrusted && document && mayBeData(document)) {
      this.show('$(shield) Flipword', 'off until this workspace is trusted', 'workbench.trust.manage');
    } else if (status) {
      const [icon, note, explanation] = stateOf(status);
      const name = status.model?.split(/[/\\]/).findLast(Boolean) ?? 'Flipword';
      const short = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name;
      const text = [`$(${icon}) ${plainTitle(short)}`, note].filter(Boolean).join(' · ');
      this.show(text, [status.model, explanation].filter(Boolean).join(': '), Commands.menu);
    } else this.item.hide();
  }

  private show(text: string, explanation: string, command: string): void {
    const label = `Flipword, ${explanation}`;
    Object.assign(this.item, {
      text,
      command,
      tooltip: plainTitle(label),
      accessibilityInformation: { label },
    });
    this.item.show();
  }
}

function stateOf(status: FileStatus): [icon: string, note: string, explanation: string] {
  const { error, obstacle, isScanning, isBusy, rows, answered, complete } = status;
  if (error !== undefined) return ['error', '', error];
  if (obstacle === 'paused') return ['debug-pause', 'paused', 'paused'];
  if (obstacle) {
    const why = { unasked: 'not started', download: 'not downloaded', approval: 'only when asked' }[obstacle];
    return ['play', why, why];
  }
  const progress = `${complete.toLocaleString('en')} of ${plural(rows, 'row')} of ${vscode.workspace.asRelativePath(vscode.Uri.parse(status.uri))} checked in full`;
  if (isScanning) {
    const note =
      answered < rows ? `predicting ${percent(answered / rows)}` : `attacking ${percent(complete / rows)}`;
    return ['sync~spin', note, progress];
  }
  return isBusy ? ['sync~spin', '', `checking; ${progress}`] : ['beaker', '', `idle; ${progress}`];
}
