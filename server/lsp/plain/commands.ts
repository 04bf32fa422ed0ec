// The quick fixes of a plain editor. Each is a command that the server itself carries out.
import path from 'node:path';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type ExecuteCommandParams,
  MessageType,
} from 'vscode-languageserver/node';
import { readTextFile } from '../../documents/file';
import { badInput, isCancellation, messageOf } from '../../errors';
import { describeCalls } from '../../models/external/chat';
import { proposalOf } from '../../models/external/approval';
import { isExternal } from '../../models/source';
import { CASES_NAME, CONFIG_NAME } from '../../workspace/fileNames';
import type { Checker } from '../checker';
import { codeActionsAt } from '../codeActions';
import { orNothing } from '../dataFile';
import { fixesFor } from '../fixes';
import { CALLS_OF_AN_ATTACK } from '../panelAttack';
import { promptActionsAt } from '../promptViews';
import { CASE_FIXES, Commands, type FixParams, ROW_FIXES } from '../protocol';
import type { Services } from '../services';
import { fileOf } from '../uris';
import type { PlainEditor } from './editor';
import { type Errand, notesOn } from './notes';

const ERRAND_COMMAND = 'flipword.errand';
export const PLAIN_COMMANDS = [Commands.fix, ERRAND_COMMAND];

export class PlainCommands {
  /** The folders that the editor has open, where a new flipword.json goes. */
  roots: string[] = [];
  private readonly fixes;

  constructor(
    private readonly services: Services,
    private readonly editor: PlainEditor,
  ) {
    this.fixes = fixesFor(services);
  }

  actionsAt(checker: Checker, params: CodeActionParams): (CodeAction | Command)[] {
    const { range, context, textDocument } = params;
    if (context.only && !context.only.some((kind) => CodeActionKind.QuickFix.startsWith(kind))) return [];
    const notes = range.start.line === 0 ? notesOn(checker, this.services) : [];
    const errands = notes.flatMap(({ message, offers }) =>
      offers.map(({ title, errand }) => ({
        title,
        kind: CodeActionKind.QuickFix,
        diagnostics: context.diagnostics.filter((diagnostic) => diagnostic.message === message),
        command: { title, command: ERRAND_COMMAND, arguments: [textDocument.uri, errand] },
      })),
    );
    const fixes = [...promptActionsAt(checker, params), ...codeActionsAt(checker, params)].filter(
      ({ command }) => command?.command === Commands.fix,
    );
    const { workspace, textDocument: abilities } = this.editor.capabilities;
    if (!abilities?.codeAction?.codeActionLiteralSupport)
      return [...errands, ...fixes].flatMap(({ command }) => command ?? []);
    return [...errands, ...(workspace?.applyEdit ? fixes : fixes.flatMap((fix) => this.withEdit(fix)))];
  }

  async execute({ command, arguments: given = [] }: ExecuteCommandParams): Promise<null> {
    if (!PLAIN_COMMANDS.includes(command) || given.length === 0)
      throw badInput(`Flipword runs only the commands of its own quick fixes, and ${command} is none.`);
    if (command === ERRAND_COMMAND) await this.run(...(given as [string, Errand]));
    else {
      const params = given[0] as FixParams;
      const { kind } = params.fix;
      if (!ROW_FIXES.includes(kind)) this.refuseUnsaved(CASE_FIXES.includes(kind) ? CASES_NAME : CONFIG_NAME);
      this.editor.tell((await this.fixes.apply(params)).message);
    }
    return null;
  }

  /** An editor that lets no server edit a file gets the edit in the action itself. */
  private withEdit({ command, ...action }: CodeAction): CodeAction[] {
    const params = command?.arguments?.[0] as FixParams;
    if (!ROW_FIXES.includes(params.fix.kind)) return [{ ...action, command }];
    const edit = orNothing(() => this.fixes.plan(params).edit);
    return edit ? [{ ...action, edit }] : [];
  }

  private async run(uri: string, errand: Errand): Promise<void> {
    const { services, editor } = this;
    const { checkers, bindings, registry, language, approvals } = services;
    const checker = checkers.get(uri);
    if (!checker) throw badInput('That file has been closed. Open it again.');
    if (errand.kind === 'bind') {
      this.refuseUnsaved(CONFIG_NAME);
      const workspaceFolder = this.roots.find((root) => fileOf(uri)?.startsWith(path.join(root, path.sep)));
      // If the model needs a download or an approval, the file's next diagnostic says so.
      await bindings.bind({ uri, changes: errand.changes, workspaceFolder }, () => Promise.resolve());
      services.refresh();
      return;
    }
    const { source } = bindings.of(uri);
    if (!source) throw badInput(`That file has no model now. Bind it to one in ${CONFIG_NAME}.`);
    switch (errand.kind) {
      case 'approve': {
        const proposal = isExternal(source) ? proposalOf(source) : undefined;
        if (proposal?.id !== errand.id)
          throw badInput('The model has changed since that was offered, so nothing was allowed.');
        if (editor.canAsk) this.meanwhile(approvals.ask(proposal));
        else {
          approvals.give(proposal, 'background');
          services.refresh();
        }
        return;
      }
      case 'scan': {
        const calls = checker.file.snapshot().rowCount * CALLS_OF_AN_ATTACK;
        const isFree = !errand.isOn || source.kind !== 'chat';
        if (isFree || (await editor.agrees(describeCalls(source, calls), 'Send'))) checker.scan(errand.isOn);
        return;
      }
      case 'download':
        this.meanwhile(registry.download(source));
        return;
      case 'downloadHelpers':
        this.meanwhile(language.models());
    }
  }

  /** Editors give up on a request after some seconds, so what waits for the network or the user goes on after it. */
  private meanwhile(work: Promise<unknown>): void {
    void work
      .catch((error: unknown) => {
        if (!isCancellation(error)) this.editor.tell(messageOf(error), MessageType.Error);
      })
      .then(() => {
        this.services.refresh();
      });
  }

  /** Saving it afterwards would overwrite the fix. */
  private refuseUnsaved(name: string): void {
    const isUnsaved = this.services.documents.all().some((document) => {
      const file = fileOf(document.uri) ?? '';
      const linesOf = (text = '') => text.replaceAll('\r\n', '\n').trim();
      return (
        path.basename(file) === name &&
        linesOf(document.getText()) !== linesOf(orNothing(() => readTextFile(file)))
      );
    });
    if (isUnsaved) throw badInput(`${name} differs from the saved file. Save or reload it, and try again.`);
  }
}
