import { type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { threadLimit } from '../runtime/lanes';
import { wholeNumberFrom } from './options';

const WITHOUT_MODELS = ['rows', 'giveaways', 'fetch'];

/** Gives `--threads` to each command that can run a model. Call it once they have all been added. */
export function addThreadsOption(parent: CommandUnknownOpts): void {
  for (const command of parent.commands) {
    if (command.commands.length > 0) addThreadsOption(command);
    else if (!WITHOUT_MODELS.includes(command.name())) {
      const option = new Option(
        '--threads <n>',
        'the CPU threads that run models (default: FLIPWORD_THREADS, else the cores, up to 8)',
      ).helpGroup('Options:');
      command.addOption(option).on('option:threads', (value: string) => {
        process.env.FLIPWORD_THREADS = value;
      });
      option.argParser((value) => threadLimit(wholeNumberFrom(1)(value)));
    }
  }
}
