import type { Command } from '@commander-js/extra-typings';
import prettyBytes from 'pretty-bytes';
import { plural } from '../numbers';
import { CONFIG_NAME } from '../workspace/fileNames';
import { diagnose, type Diagnosis } from './diagnosis';
import { describeState, statusOf } from './modelList';
import { openOutput } from './output';
import { printable } from './terminal';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('report the platform, the caches and the models, and what is broken')
    .option('--json', 'print one JSON object')
    .action(async ({ json }) => {
      const diagnosis = await diagnose('.');
      await openOutput(undefined, []).write(json ? [JSON.stringify(diagnosis)] : linesOf(diagnosis));
      process.exitCode = statusOf(diagnosis.problems);
    });
}

function linesOf({ platform, runtime, caches, network, config, models, problems }: Diagnosis): string[] {
  const size = (bytes: number | null) => (bytes === null ? 'unknown' : prettyBytes(bytes));
  const runs = (version: string | null) => (version ? `${version}, runs` : 'see the problems below');
  const place = ({ path, writable, freeBytes }: Diagnosis['caches']['huggingFace']) =>
    `${path} (${writable ? `writable, ${size(freeBytes)} free` : 'not writable'})`;
  const shelves = Object.entries(caches.flipword.shelves).map(([shelf, bytes]) => `${shelf} ${size(bytes)}`);
  const section = (title: string, facts: Record<string, string>) => [
    title,
    ...Object.entries(facts).map(([name, fact]) => `  ${name.padEnd(14)}${printable(fact)}`),
    '',
  ];
  const isLacking = models.some(({ state, optional }) => state === 'not downloaded' && !optional);
  return [
    ...section('Platform', {
      Flipword: `${platform.flipword}, on Node ${platform.node}, ${platform.system}`,
      Processor: `${platform.cpu ?? 'unknown'}, ${plural(platform.cores, 'core')}`,
      Threads: platform.threads ? `${platform.threads} for models` : 'unknown',
      Memory: `${size(platform.memoryBytes)}, ${size(platform.freeMemoryBytes)} free`,
      onnxruntime: runs(runtime.onnxruntime),
      tokenizers: runs(runtime.tokenizers),
    }),
    ...section("Flipword's cache", {
      Folder: place(caches.flipword),
      Size: `${size(caches.flipword.bytes)}: ${shelves.join(', ')}`,
      Cap: size(caches.flipword.capBytes),
    }),
    ...section("Hugging Face's cache", {
      Folder: place(caches.huggingFace),
      Size: size(caches.huggingFace.bytes),
    }),
    ...section('Network', {
      Hub: `${network.hub ?? 'unknown'}${network.offline ? ', but HF_HUB_OFFLINE forbids downloads' : ''}`,
      Proxy: network.proxy ?? 'none',
      Token: network.token ? 'set' : 'not set',
      Certificates: ["the system's", ...network.certificates].join(', '),
      Keys: network.keys.join(', ') || 'none',
    }),
    ...section('Workspace', { Settings: config ?? `no ${CONFIG_NAME} in or above this folder` }),
    'Models',
    ...models.map((model) => `  ${describeState(model)}`),
    '',
    ...(problems.length > 0
      ? [plural(problems.length, 'problem'), ...problems.map(({ message }) => `  ${printable(message)}`)]
      : [`Nothing is broken.${isLacking ? ' To work offline, run "flipword fetch".' : ''}`]),
  ];
}
