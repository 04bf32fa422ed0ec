import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { AttackRequest, BindRequest, PanelNotification } from '../server/lsp/protocol';
import { DEMONSTRATION_MODEL } from '../server/models/source';
import { startLanguageServer } from './lspClient';

/**
 * For each text that flips, the milliseconds from the attack request to its first confirmed variant.
 * The texts go as selections, so that no background check has answered their queries already.
 */
export async function firstVariantTimes(texts: string[]): Promise<number[]> {
  const { connection, stop } = await startLanguageServer();
  const uri = 'untitled:bench';
  const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
  await connection.sendRequest(BindRequest, { uri, changes: { model: DEMONSTRATION_MODEL } });
  await connection.sendRequest(AttackRequest, { uri, range, selectedText: 'This sentence loads the model.' });

  const times: number[] = [];
  for (const selectedText of texts) {
    const cancellation = new CancellationTokenSource();
    const started = performance.now();
    const listener = connection.onNotification(PanelNotification, ({ variants, result }) => {
      if (cancellation.token.isCancellationRequested) return;
      if (variants.length > 0) times.push(performance.now() - started);
      if (variants.length > 0 || result) cancellation.cancel();
    });
    await connection.sendRequest(AttackRequest, { uri, range, selectedText }, cancellation.token);
    listener.dispose();
  }
  stop();
  return times;
}
