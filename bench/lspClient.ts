import { spawn } from 'node:child_process';
import {
  createProtocolConnection,
  InitializedNotification,
  InitializeRequest,
} from 'vscode-languageserver-protocol/node';
import { builtFile } from '../server/installation';
import type { InitializationOptions } from '../server/lsp/protocol';

/** The built language server, driven as an editor drives it. */
export async function startLanguageServer(
  env: NodeJS.ProcessEnv = {},
  initializationOptions?: InitializationOptions,
) {
  const child = spawn(process.execPath, [builtFile('server.js'), '--stdio'], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  connection.listen();
  await connection.sendRequest(InitializeRequest.type, {
    processId: process.pid,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- the protocol still requires it
    rootUri: null,
    capabilities: {},
    initializationOptions,
  });
  await connection.sendNotification(InitializedNotification.type, {});
  const stop = () => {
    connection.dispose();
    child.kill();
  };
  return { connection, pid: child.pid, stop };
}
