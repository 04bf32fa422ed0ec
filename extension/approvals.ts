import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { type Approval, ApprovalRequest, ForgetApprovalsNotification } from '../server/lsp/protocol';

const STATE = 'approvals';
const ANSWERS = { 'Only When I Ask': 'onRequest', 'In the Background Too': 'background' } as const;

/** They are kept in VS Code's own storage, so nothing in a workspace can grant one. */
export function storedApprovals({ workspaceState }: vscode.ExtensionContext): Record<string, Approval> {
  return workspaceState.get(STATE, {});
}

export function handleApprovals(context: vscode.ExtensionContext, client: LanguageClient): vscode.Disposable {
  return client.onRequest(ApprovalRequest, async ({ id, namedBy, action }) => {
    const asker = namedBy ? vscode.workspace.asRelativePath(namedBy) : 'Your choice of model';
    const answer = await vscode.window.showWarningMessage(
      'Allow Flipword to use this model?',
      {
        modal: true,
        detail: `${asker} would ${action}.\n\nAn attack takes a few hundred queries. In the background, so does each row that comes into view.`,
      },
      ...(Object.keys(ANSWERS) as (keyof typeof ANSWERS)[]),
    );
    if (!answer) return null;
    await context.workspaceState.update(STATE, { ...storedApprovals(context), [id]: ANSWERS[answer] });
    return ANSWERS[answer];
  });
}

export async function forgetApprovals(
  context: vscode.ExtensionContext,
  client: LanguageClient,
): Promise<void> {
  await context.workspaceState.update(STATE, undefined);
  await client.sendNotification(ForgetApprovalsNotification);
  void vscode.window.showInformationMessage(
    "This workspace's commands and endpoints now need approval again.",
  );
}
