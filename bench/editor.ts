import { AttackRequest, BindRequest, PanelNotification, StopNotification } from '../server/lsp/protocol';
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
  const attack = (text: string) => {
    const source = { text, languageId: 'plaintext', selection: { start: 0, end: text.length } };
    return connection.sendRequest(AttackRequest, { subject: { uri, range, source } });
  };
  await connection.sendRequest(BindRequest, { uri, changes: { model: DEMONSTRATION_MODEL } });
  await attack('This sentence loads the model.');

  const times: number[] = [];
  for (const text of texts) {
    const started = performance.now();
    const listener = connection.onNotification(PanelNotification, ({ variants, result }) => {
      if (variants.length > 0) times.push(performance.now() - started);
      if (variants.length === 0 && !result) return;
      listener.dispose();
      void connection.sendNotification(StopNotification, {});
    });
    await attack(text);
  }
  stop();
  return times;
}
