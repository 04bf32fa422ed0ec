import type { Command } from '@commander-js/extra-typings';
import { DEFAULT_THRESHOLDS } from '../workspace/findings';
import { withModelFlags } from './modelChoice';
import { falseAlarmOption, referenceOption, seedOption, shareFrom } from './options';

/** The model, and what counts as a finding, for a command that checks rows as the editor does. */
export function withCheckOptions<Args extends unknown[], Options extends Record<string, unknown>>(
  command: Command<Args, Options>,
) {
  const { typoRate, rewordingValidity } = DEFAULT_THRESHOLDS;
  return withModelFlags(command.addOption(seedOption()))
    .option('--typo-rate <share>', 'the share of slips that must flip a row', shareFrom(0.01), typoRate)
    .option(
      '--rewording-validity <share>',
      'what the judge must give a rewording',
      shareFrom(rewordingValidity),
      rewordingValidity,
    )
    .option('--no-rewordings', 'do not look for rewordings, which take longest')
    .option('--no-flags', 'leave out what "flipword flag" finds')
    .addOption(referenceOption())
    .addOption(falseAlarmOption());
}
