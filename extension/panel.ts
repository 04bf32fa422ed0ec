import * as vscode from 'vscode';
import { messageOf } from '../server/errors';
import { ExplainRequest, ExplanationNotification } from '../server/lsp/explainProtocol';
import type { PanelAction, PanelChoices, PanelView } from '../server/lsp/panelState';
import {
  type AttackParams,
  AttackRequest,
  CELL_SCHEME,
  Commands,
  FileSetUpRequest,
  PanelNotification,
  type Place,
  PromptNotification,
  ScoreRequest,
  StopNotification,
  VIEW_SCHEME,
} from '../server/lsp/protocol';
import { type Client, mayBeData } from './client';
import { chooseModel } from './configure';
import { applyFix } from './fixes';
import { flash, showingErrors } from './messages';
import { pickModel } from './modelPicker';
import { Page } from './page';
import type { Status } from './status';

const VIEW_ID = 'flipword.panel';
/** After typing, the row's diagnostics get the model first. */
const FOLLOW_MS = { moved: 200, typed: 800 };
const FOLLOWED_SCHEMES = ['file', 'untitled', VIEW_SCHEME, CELL_SCHEME];

/** The side panel: it follows the cursor unless it is pinned, and passes its buttons on to the server. */
export class Panel implements vscode.WebviewViewProvider {
  private readonly page: Page<PanelView, PanelAction>;
  private view?: vscode.WebviewView;
  private shown: PanelView = { isPinned: false };
  /** By document, so that a second model is never sent another file's text. */
  private readonly choices = new Map<string, PanelChoices>();
  private isToBeRevealed = false;
  private followTimer?: NodeJS.Timeout;
  private typedAt = 0;
  private scoring?: vscode.CancellationTokenSource;
  private isExplanationOpen = false;
  /** The request whose explanation is shown. */
  private explaining?: { id: number; source: vscode.CancellationTokenSource };
  private explanations = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly client: Client,
    status: Status,
  ) {
    this.page = new Page(context, 'panel', showingErrors(this.act.bind(this)));
    this.update({});
    const follow = this.follow.bind(this);
    context.subscriptions.push(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this),
      client.languageClient.onNotification(PanelNotification, (attack) => {
        // A new attack's first state has no verdict, and may be of another text or model.
        if (!attack.verdict) this.dropExplanation();
        this.arrive({ attack, prompt: undefined, ...(!attack.verdict && { scratch: undefined }) });
        this.keepExplained();
      }),
      client.languageClient.onNotification(ExplanationNotification, ({ id, state }) => {
        if (id === this.explaining?.id) this.update({ explanation: state });
      }),
      client.languageClient.onNotification(PromptNotification, (prompt) => {
        this.dropExplanation();
        this.arrive({ prompt, attack: undefined });
      }),
      vscode.window.onDidChangeTextEditorSelection(follow),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || document !== vscode.window.activeTextEditor?.document) return;
        this.typedAt = Date.now();
        follow();
      }),
      client.onDidChangeConfig(follow),
      status.onDidChange(({ obstacle }) => {
        if (this.shown.obstacle && !obstacle) follow();
      }),
    );
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    this.page.attachTo(view);
    view.onDidDispose(() => (this.view = undefined));
    view.onDidChangeVisibility(() => {
      this.follow();
      this.keepExplained();
    });
    this.follow();
  }

  async attack({ document, selection }: vscode.TextEditor): Promise<void> {
    clearTimeout(this.followTimer);
    const subject = this.placeOf(document, selection);
    const attack = () => {
      this.isToBeRevealed = true;
      return this.send({ subject });
    };
    if ((await attack()) === 'needsModel' && (await chooseModel(await this.client.asked(), document.uri)))
      await attack();
  }

  pin(isPinned: boolean): void {
    this.update({ isPinned });
    void vscode.commands.executeCommand('setContext', 'flipword.isPinned', isPinned);
    this.follow();
  }

  private arrive(change: Partial<PanelView>): void {
    this.update({ ...change, obstacle: undefined });
    // Only once the server has something to show, and only once, since the user may move on.
    if (this.isToBeRevealed) this.reveal();
    this.isToBeRevealed = false;
  }

  private follow(): void {
    clearTimeout(this.followTimer);
    const isWanted = () => this.view?.visible && !this.shown.isPinned && this.client.activity !== 'unasked';
    if (!isWanted() || !vscode.workspace.isTrusted) return;
    const isTyping = Date.now() - this.typedAt < FOLLOW_MS.moved;
    if (isTyping && (this.shown.attack ?? this.shown.prompt)?.status === 'running') void this.stop(true);
    this.followTimer = setTimeout(
      showingErrors(async () => {
        const editor = vscode.window.activeTextEditor;
        if (!editor || !isWanted() || !FOLLOWED_SCHEMES.includes(editor.document.uri.scheme)) return;
        const answer = await this.send({
          subject: this.placeOf(editor.document, editor.selection),
          isFollowing: true,
        });
        const obstacle = answer === 'ended' || answer === 'needsModel' ? undefined : answer;
        if (obstacle !== this.shown.obstacle) this.update({ obstacle });
      }),
      isTyping ? FOLLOW_MS.typed : FOLLOW_MS.moved,
    );
  }

  private placeOf(document: vscode.TextDocument, range: vscode.Range): Place {
    const selection = { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
    return {
      uri: document.uri.toString(),
      range: this.client.languageClient.code2ProtocolConverter.asRange(range),
      source: mayBeData(document)
        ? undefined
        : { text: document.getText(), languageId: document.languageId, selection },
    };
  }

  private get shownUri(): string {
    return (this.shown.attack ?? this.shown.prompt)?.origin.uri ?? '';
  }

  private async send(params: AttackParams = {}) {
    const uri = params.subject && 'uri' in params.subject ? params.subject.uri : this.shownUri;
    return (await this.client.asked()).sendRequest(AttackRequest, { ...this.choices.get(uri), ...params });
  }

  private stop(isEdit = false): Promise<void> {
    return this.client.languageClient.sendNotification(StopNotification, { isEdit });
  }

  private async act(action: PanelAction): Promise<unknown> {
    const document = () => vscode.Uri.parse(this.shownUri, true);
    switch (action.type) {
      case 'openSample':
        return vscode.commands.executeCommand(Commands.openSample);
      case 'attackAtCursor':
        return vscode.commands.executeCommand(Commands.attack);
      case 'stop':
        return this.stop();
      case 'showExplanation':
        this.isExplanationOpen = action.isOpen;
        this.keepExplained();
        return undefined;
      case 'explain':
        this.explain(true);
        return undefined;
      case 'again':
        return this.send();
      case 'download':
        return this.send({ download: action.download });
      case 'reveal': {
        const selection = new vscode.Range(action.line - 1, 0, action.line - 1, 0);
        return vscode.window.showTextDocument(vscode.Uri.parse(action.uri, true), { selection });
      }
      case 'choose':
        return this.choose(action.choices);
      case 'chooseModel':
        return (await chooseModel(await this.client.asked(), document())) && this.send();
      case 'compare': {
        const setUp = await this.client.languageClient.sendRequest(FileSetUpRequest, {
          uri: document().toString(),
        });
        const compareWith = await pickModel(document(), setUp, 'Which model should it be compared with?');
        return compareWith !== undefined && this.choose({ compareWith });
      }
      case 'score':
        return this.score(action.text);
      case 'attackText':
        return this.send({ subject: { text: action.text } });
      case 'copy':
        await vscode.env.clipboard.writeText(action.text);
        flash('Copied the variant.');
        return undefined;
      case 'fix':
        await applyFix(this.client, action);
        return action.fix.kind === 'notSame' && this.send();
    }
  }

  /** An empty choice is none. One that the server refuses is not kept. */
  private async choose(change: PanelChoices): Promise<void> {
    const uri = this.shownUri;
    const earlier = this.choices.get(uri) ?? {};
    this.choices.set(
      uri,
      Object.fromEntries(Object.entries({ ...earlier, ...change }).filter(([, value]) => value)),
    );
    await this.send().catch((error: unknown) => {
      this.choices.set(uri, earlier);
      throw error;
    });
  }

  /** An explanation is worked out only while it is in sight. */
  private keepExplained(): void {
    if (this.isExplanationOpen && this.view?.visible) {
      if (!this.explaining && this.shown.attack?.verdict) this.explain(false);
    } else if (this.explaining && this.shown.explanation?.status !== 'done') this.dropExplanation();
  }

  private explain(isAskedFor: boolean): void {
    this.dropExplanation();
    const { id, source } = (this.explaining = {
      id: ++this.explanations,
      source: new vscode.CancellationTokenSource(),
    });
    this.client.languageClient
      .sendRequest(ExplainRequest, { id, isAskedFor }, source.token)
      .catch((error: unknown) => {
        if (id === this.explaining?.id)
          this.update({ explanation: { status: 'stopped', parts: [], error: messageOf(error) } });
      });
  }

  private dropExplanation(): void {
    this.explaining?.source.cancel();
    this.explaining = undefined;
    if (this.shown.explanation) this.update({ explanation: undefined });
  }

  private async score(text: string): Promise<void> {
    this.scoring?.cancel();
    const { token } = (this.scoring = new vscode.CancellationTokenSource());
    const scratch = await this.client.languageClient.sendRequest(ScoreRequest, { text }, token).then(
      (answers) => ({ text, answers }),
      (error: unknown) => ({ text, answers: [], error: messageOf(error) }),
    );
    if (!token.isCancellationRequested) this.update({ scratch });
  }

  private update(change: Partial<PanelView>): void {
    this.page.show((this.shown = { ...this.shown, ...change }));
  }

  /** Leaves the keyboard in the editor. */
  private reveal(): void {
    if (this.view) this.view.show(true);
    else void vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }
}
