import type { Command } from '@commander-js/extra-typings';
import { Flagger } from '../analyses/flags/flagger';
import { checkFlags, type FlagName, FLAGS, type Flags } from '../analyses/flags/flags';
import { DEFAULT_NEGATIVES, hardNegatives, hardNegativesOfLabel } from '../analyses/hardNegatives';
import { badInput } from '../errors';
import type { ModelRegistry } from '../models/registry';
import { examinerOptionsOf } from '../workspace/config';
import { CONFIG_NAME } from '../workspace/fileNames';
import { referenceFor } from '../workspace/reference';
import { comparedFor, dependenciesOf } from './corpora';
import { flagReport, negativeLines, negativesReport } from './flagReports';
import { readInput } from './input';
import type { Job } from './job';
import { chooseModel, withModelFlags } from './modelChoice';
import {
  commaList,
  csvOption,
  falseAlarmOption,
  longRunOptions,
  readingCommand,
  referenceOption,
  seedOption,
  wholeNumberFrom,
} from './options';
import { printOverview } from './printer';
import { printResults } from './results';
import { identityOf, runOnModel, tellOfDemonstration, withModels } from './run';

const FLAG_HELP = `
Flags:
  ood          unlike the reference
  malformed    misspelt, disguised, garbled, or in the wrong language
  unnatural    a word does not fit its context; the slowest, and the only one that asks the model
  mislabelled  the other rows point to another label
  conflict     the same text has another label
  leak         the reference has the same text, or nearly
  duplicate    another row has the same text, or nearly`;

export function addFlagCommands(program: Command, signal: AbortSignal): void {
  withModelFlags(
    longRunOptions(readingCommand(program, 'flag', 'find rows that do not belong, or look tampered with'))
      .addOption(csvOption())
      .option('--only <flags>', 'just these flags, with commas between', commaList)
      .addOption(referenceOption())
      .addOption(falseAlarmOption())
      .addOption(seedOption()),
  )
    .addHelpText('after', FLAG_HELP)
    .action(async (file, options) => {
      const only = options.only ? checkFlags(options.only) : FLAGS;
      const asksModel = only.includes('unnatural');
      const input = await readInput(file, options);
      const { source, isDemonstration } = chooseModel(input, options, true);
      const reference = referenceFor(input, source, options.reference)?.file;
      if (options.only?.includes('leak') && reference === undefined)
        throw badInput('A leak is from another file. Name the training set with --reference.');
      if (file === undefined && options.only?.some((name) => name === 'conflict' || name === 'duplicate'))
        throw badInput(
          'Conflicts and duplicates are between the rows of a file. Give one in place of --text.',
        );
      if (options.dryRun) {
        if (!asksModel)
          throw badInput(
            'Only "unnatural" asks the model, so there is nothing to count. Leave out --dry-run.',
          );
        await runOnModel(file, options, signal, ({ model }, { registry }) =>
          flagging(new Flagger(registry, { model }), ['unnatural']),
        );
        return;
      }
      const work = async (registry: ModelRegistry) => {
        const compared = await comparedFor(registry, input, options, source);
        if (asksModel && isDemonstration) tellOfDemonstration(source);
        const bound = examinerOptionsOf(input.config, input.binding);
        const model = asksModel ? await registry.open(source, input.dataSet.examples) : undefined;
        const flagger = new Flagger(registry, { ...bound, ...compared, cache: options.cache, model });
        const dependsOn = {
          'the model': model && identityOf(source, model),
          [CONFIG_NAME]: bound,
          ...dependenciesOf(compared),
        };
        const job = { ...flagging(flagger, only), dependsOn };
        await printResults(input, { ...options, reference }, signal, job, model && source);
      };
      await withModels(signal, work, { approve: () => options.approve === true });
    });

  readingCommand(program, 'negatives', 'list the nearest rows of other labels')
    .option('--of-label <label>', 'one list for all the rows of this label, in place of a list for each row')
    .option('--count <n>', 'how many rows a list has', wholeNumberFrom(1), DEFAULT_NEGATIVES)
    .addOption(referenceOption())
    .action((file, given) =>
      withModels(signal, async (registry) => {
        const { ofLabel, count } = given;
        const input = await readInput(file, given);
        const { source } = chooseModel(input, {}, true);
        const options = { ...given, reference: referenceFor(input, source, given.reference)?.file };
        const { own, reference, labels } = await comparedFor(registry, input, options);
        const corpus = reference ?? own;
        if (!corpus) throw badInput('Name the file to look in with --reference.');
        if (ofLabel === undefined) {
          await printResults(input, options, signal, {
            report: negativesReport,
            async *examineAll(examples, scheduling) {
              for (const negatives of await hardNegatives(corpus, examples, { ...scheduling, count, labels }))
                yield { negatives };
            },
          });
          return;
        }
        const negatives = await hardNegativesOfLabel(corpus, ofLabel, { count, signal });
        await printOverview(input, options, {
          records: negatives,
          lines: (colours) => negatives.flatMap((each) => negativeLines(each, colours)),
        });
      }),
    );
}

function flagging(flagger: Flagger, only: readonly FlagName[]): Job<{ flags: Flags }> {
  return {
    report: flagReport,
    async *examineAll(examples, scheduling) {
      for await (const flags of flagger.flagEach(examples, { ...scheduling, only })) yield { flags };
    },
  };
}
