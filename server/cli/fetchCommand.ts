import type { Command } from '@commander-js/extra-typings';
import { CheckpointStore } from '../runtime/checkpoint/store';
import { CONFIG_NAME } from '../workspace/fileNames';
import { inventoryOf } from '../workspace/inventory';
import { describeState, stateOf, statusOf } from './modelList';
import { openOutput } from './output';
import { downloadWithBar, tell } from './terminal';

export function addFetchCommand(program: Command, signal: AbortSignal): void {
  program
    .command('fetch')
    .description('download all that this workspace needs, for use offline')
    .argument('[models...]', 'more models, as --model takes them')
    .option('--all', 'also the demonstration and zero-shot models, and those of the paraphrase recipe')
    .option('--json', 'print one JSON object a model')
    .action(async (models, { all, json }) => {
      const { configFile, needs, faults } = inventoryOf('.', models);
      if (!configFile)
        tell(`There is no ${CONFIG_NAME} in or above this folder, so subfolders are not searched.`);
      for (const { message } of faults) tell(`error: ${message}`);
      // A store, unlike a registry, has no way to run a command or call an endpoint.
      const store = new CheckpointStore(downloadWithBar(signal));
      const output = openOutput(undefined, []);
      for (const need of needs.filter(({ isOptional }) => all ?? !isOptional)) {
        const state = await stateOf(need, store, true);
        signal.throwIfAborted();
        await output.write([json ? JSON.stringify(state) : describeState(state)]);
        if (!state.problem) continue;
        tell(`error: ${state.problem.message}`);
        faults.push(state.problem);
      }
      process.exitCode = statusOf(faults);
    });
}
