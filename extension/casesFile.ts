import * as vscode from 'vscode';
import { messageOf } from '../server/errors';
import { ListCasesRequest, type ListedCase } from '../server/lsp/casesProtocol';
import { plainTitle } from '../server/lsp/protocol';
import type { SavedCase } from '../server/workspace/caseSchema';
import type { Client } from './client';

const LABEL_LENGTH = 120;
const KNOWN = 'known failure';
const FIXED = 'known failure, now fixed';

export interface CaseItem {
  item: vscode.TestItem;
  /** None for a behaviour test. */
  saved?: SavedCase;
  isFixed?: boolean;
}

/** One file of saved cases or of behaviour tests in the Test Explorer. It shows the editor's text while the file is open, saved or not. */
export class CasesFile {
  readonly item: vscode.TestItem;
  /** By their ids, in the file's order. */
  cases = new Map<string, CaseItem>();
  /** The editor's text that they were listed from. */
  text?: string;
  private listing?: Promise<void>;

  constructor(
    readonly uri: vscode.Uri,
    private readonly controller: vscode.TestController,
    private readonly client: Client,
  ) {
    this.item = controller.createTestItem(uri.toString(), asLabel(vscode.workspace.asRelativePath(uri)), uri);
    this.item.canResolveChildren = true;
  }

  get document(): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === this.uri.toString());
  }

  /** Each listing waits for the last, so that an older text never replaces a newer. */
  list(): Promise<void> {
    return (this.listing = (this.listing ?? Promise.resolve()).then(() => this.read()));
  }

  /** Until someone has looked, there is nothing to keep up to date. */
  changed(): void {
    if (this.listing) void this.list();
  }

  private async read(): Promise<void> {
    try {
      const server = await this.client.started();
      const params = { uri: this.uri.toString(), text: this.document?.getText() };
      this.show(await server.sendRequest(ListCasesRequest, params));
      this.text = params.text;
      this.item.error = undefined;
    } catch (error) {
      this.show([]);
      this.item.error = messageOf(error).replace(this.uri.fsPath, 'This file');
    }
  }

  /** A case that is still there keeps its item, and with it its last result. */
  private show(listed: ListedCase[]): void {
    const create = (id: string, label: string) =>
      this.controller.createTestItem(id, asLabel(label), this.uri);
    const cases = new Map<string, CaseItem>();
    const groups = new Map<string | undefined, vscode.TestItem[]>();
    for (const { id, range, label, group, saved } of listed) {
      const entry = Object.assign(this.cases.get(id) ?? { item: create(id, label) }, { saved });
      entry.item.range = this.client.languageClient.protocol2CodeConverter.asRange(range);
      describe(entry);
      cases.set(id, entry);
      const siblings = groups.get(group) ?? [];
      siblings.push(entry.item);
      groups.set(group, siblings);
    }
    this.cases = cases;
    this.item.children.replace(
      [...groups].flatMap(([name, items]) => {
        if (name === undefined) return items;
        const id = JSON.stringify(name);
        const group = this.item.children.get(id) ?? create(id, name);
        group.children.replace(items);
        return group;
      }),
    );
  }
}

export function describe({ item, saved, isFixed }: CaseItem): void {
  // VS Code ignores a change to undefined.
  item.description = saved?.knownFailure ? (isFixed ? FIXED : KNOWN) : '';
}

function asLabel(text: string): string {
  const line = plainTitle(text.replace(/\s+/g, ' '));
  return line.length > LABEL_LENGTH ? `${line.slice(0, LABEL_LENGTH).replace(/\p{Cs}$/u, '')}…` : line;
}
