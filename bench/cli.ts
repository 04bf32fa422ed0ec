import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pidtree } from 'pidtree';
import pidusage from 'pidusage';
import { linesOf } from '../server/documents/lines';
import { defined } from '../server/errors';
import { builtFile } from '../server/installation';
import { sum } from '../server/numbers';

const MEMORY_SAMPLE_MS = 25;

function start(args: string[], { usesStored = false } = {}) {
  const child = spawn(process.execPath, [
    builtFile('cli.js'),
    ...args,
    '--json',
    ...(usesStored ? [] : ['--no-cache']),
  ]);
  let messages = '';
  child.stderr.on('data', (chunk: Buffer) => (messages += chunk.toString()));
  const finished = once(child, 'close').then(([status]) => {
    if (status !== 0) throw new Error(`flipword ${args.join(' ')} failed: ${messages}`);
  });
  return { child, finished };
}

/** Runs a command to its end, with no stored results. */
export async function timeCli(...args: string[]) {
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  const { child, finished } = start(args);
  const lines: unknown[] = [];
  let firstLineSeconds = NaN;
  for await (const line of linesOf(child.stdout)) {
    if (lines.push(JSON.parse(line)) === 1) firstLineSeconds = elapsed();
  }
  await finished;
  return { lines, firstLineSeconds, seconds: elapsed() };
}

/** The most resident memory of a command and its inference process together. Sampling slows the run. */
export async function peakMegabytes(args: string[], options?: { usesStored: boolean }): Promise<number> {
  const { child, finished } = start(args, options);
  child.stdout.resume();
  let pids: number[] = [];
  let peak = 0;
  while (child.exitCode === null) {
    // Either call fails once the processes have ended.
    if (pids.length < 2) pids = await pidtree(defined(child.pid), { root: true }).catch(() => []);
    const usage = await pidusage(pids).catch(() => ({}));
    peak = Math.max(
      peak,
      sum(Object.values<{ memory: number } | null>(usage).map((stats) => stats?.memory ?? 0)),
    );
    await sleep(MEMORY_SAMPLE_MS);
  }
  await finished;
  pidusage.clear();
  return peak / 1e6;
}
