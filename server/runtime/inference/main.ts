// The inference process: it passes messages between its parent and the threads that run models.
// The parent sets ORT_DISABLE_TELEMETRY, which must be in place before onnxruntime loads.
import { Worker } from 'node:worker_threads';
import { builtFile } from '../../installation';
import type { Envelope } from '../lanes';

// Each argument is one lane's number of threads.
const workers = process.argv.slice(2).map((threads, lane) =>
  new Worker(builtFile('lane.js'), { workerData: Number(threads) })
    .on('message', (message: unknown) => {
      process.send?.({ lane, message } satisfies Envelope, () => undefined);
    })
    .on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_DLOPEN_FAILED' && error.code !== 'MODULE_NOT_FOUND') throw error;
      process.send?.({ lane, loadFailure: error.message.split('\n')[0] } satisfies Envelope, () => undefined);
    }),
);
process.on('message', ({ lane, message }: Envelope) => workers[lane]?.postMessage(message));
// An orderly exit stops the threads, and stopping one in the middle of a run aborts the process.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C reaches the whole process group. The parent decides what it means.
process.on('SIGINT', () => undefined);
