import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ROOT } from './files';

export function startCli(args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, [path.join(ROOT, 'dist/cli.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const finished = once(child, 'close').then(([status]) => ({
    status,
    ...output,
    get lines() {
      return output.stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
  }));
  return { child, output, finished };
}

export const cli = (args, options) => startCli(args, options).finished;
