import type { Command } from '@commander-js/extra-typings';
import { withModelFlags } from './modelChoice';
import { csvOption, longRunOptions, readingCommand, seedOption } from './options';

/** A command that puts each row to a model. */
export function modelCommand(parent: Command, name: string, description: string) {
  return withModelFlags(
    longRunOptions(readingCommand(parent, name, description))
      .addOption(csvOption())
      .addOption(seedOption()),
  );
}
