import type { Command } from '@commander-js/extra-typings';
import { Flagger } from '../analyses/flags/flagger';
import { locate } from '../documents/dataSet';
import { DEFAULT_SEVERITIES } from '../workspace/codes';
import { DEFAULT_THRESHOLDS, findingsOf, flagFindingsOf, rangeOf } from '../workspace/findings';
import { checkRow, Step } from '../workspace/rowCheck';
import { withModelFlags } from './modelChoice';
import { falseAlarmOption, readingCommand, referenceOption, seedOption, shareFrom } from './options';
import { studying } from './promptCommand';
import { promptFindingsOverview } from './promptReports';
import { checkReport } from './reports';
import { AT_ONCE, runOnModel } from './run';

export function addCheckCommand(program: Command, signal: AbortSignal): void {
  const { typoRate, rewordingValidity } = DEFAULT_THRESHOLDS;
  withModelFlags(readingCommand(program, 'check', 'list what the editor underlines').addOption(seedOption()))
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
    .addOption(falseAlarmOption())
    .action((file, options) =>
      runOnModel(
        file,
        { ...options, isStrict: true },
        signal,
        async (examiner, { input, registry, source, compared }) => {
          const { document } = input;
          const { model } = examiner;
          const flagger =
            options.flags && new Flagger(registry, { ...examiner.options, ...(await compared()), model });
          return {
            report: checkReport,
            concurrency: AT_ONCE.searching,
            closing:
              source.prompt && 'file' in source.prompt
                ? studying(examiner, source, { ...options, signal }, (study) =>
                    promptFindingsOverview(examiner, study),
                  )
                : undefined,
            async examine(example, scheduling) {
              const check = await checkRow(examiner, example, Step.wording, {
                typoRate: options.typoRate,
                seed: options.seed,
                language: options.rewordings ? examiner.options.language : undefined,
                ...scheduling,
              });
              const flags = flagger ? await flagger.flag(example, scheduling) : {};
              const findings = [
                ...findingsOf(example, check, examiner, options),
                ...flagFindingsOf(example, flags, examiner.options),
              ]
                .filter(({ ignoredBy }) => !ignoredBy)
                .map(({ code, span, message }) => {
                  const range = rangeOf(document, locate(document.getText(), example, span));
                  return { code, severity: DEFAULT_SEVERITIES[code], range, message };
                });
              return { findings };
            },
          };
        },
      ),
    );
}
