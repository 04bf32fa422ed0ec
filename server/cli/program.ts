import { Command, Option } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { shortageIn } from '../analyses/flags/againstReference';
import { TEXT_FLAGS } from '../analyses/flags/flags';
import { DEFAULT_SLIP_SAMPLE } from '../analyses/typoSensitivity';
import { checkKinds, KINDS } from '../attack/kinds';
import { RECIPES } from '../attack/recipes';
import { badInput } from '../errors';
import { answerNamed } from '../models/decision';
import { addAuditCommands } from './auditCommands';
import { addCheckCommand } from './checkCommand';
import { addCompareCommand } from './compareCommand';
import { dependenciesOf } from './corpora';
import { addDoctorCommand } from './doctorCommand';
import { addFetchCommand } from './fetchCommand';
import { addFlagCommands } from './flagCommands';
import { addFreezeCommand } from './freezeCommand';
import { addLanguageCommands } from './languageCommands';
import { addLspCommand } from './lspCommand';
import { withModelFlags } from './modelChoice';
import {
  commaList,
  csvOption,
  falseAlarmOption,
  longRunOptions,
  readingCommand,
  referenceOption,
  seedOption,
  vectorsOption,
  wholeNumberFrom,
} from './options';
import { addPromptCommand } from './promptCommand';
import { addReportCommand } from './reportCommand';
import { attackReport, predictReport, typosReport } from './reports';
import { printRows } from './rows';
import { AT_ONCE, runOnModel } from './run';
import { tell } from './terminal';
import { addTestCommand } from './testCommand';
import { addThreadsOption } from './threads';

export function createProgram(signal: AbortSignal) {
  const program = new Command('flipword')
    .description("Finds the small edits that flip a language model's answer.")
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run it with --help to see its options.')
    .addHelpText(
      'after',
      '\nTry:\n  flipword attack --text "A charming little film."\n  flipword check reviews.csv --model ./my-model',
    );

  const modelCommand = (name: string, description: string) =>
    withModelFlags(
      longRunOptions(readingCommand(program, name, description))
        .addOption(csvOption())
        .addOption(seedOption()),
    );

  modelCommand('attack', 'find edits that flip the answer')
    .addOption(
      new Option('--recipe <name>', 'the kind of attack')
        .choices(RECIPES.map(({ name }) => name))
        .default('default'),
    )
    .option(
      '--max-edits <n>',
      "the most words to edit in a variant (default: the recipe's)",
      wholeNumberFrom(1),
    )
    .option('--budget <queries>', 'the most queries for one example', wholeNumberFrom(1))
    .option('--target <label>', 'count only flips to this label')
    .option('--variants <n>', "how many variants to look for (default: the recipe's)", wholeNumberFrom(1))
    .option('--without <kinds>', 'kinds of edit to leave out, with commas between', commaList)
    .addOption(vectorsOption())
    .option(
      '--paraphraser <model>',
      'a chat model for the paraphrase recipe (default: translation there and back)',
    )
    .option('--evade', 'count only flips that the ood, malformed and unnatural flags all miss')
    .addOption(referenceOption())
    .addOption(falseAlarmOption())
    .addHelpText(
      'after',
      `\nRecipes:\n${RECIPES.map(({ name, summary }) => `  ${name.padEnd(13)}${summary}`).join('\n')}\n\nKinds of edit: ${KINDS.join(', ')}`,
    )
    .action((file, options) =>
      runOnModel(
        file,
        { ...options, needsAllRows: options.evade },
        signal,
        async (bare, { compared, registry }) => {
          if (!options.evade && (options.reference ?? options.falseAlarmRate) !== undefined)
            throw badInput('--reference and --false-alarm-rate are for the flags. Add --evade.');
          let examiner = bare;
          let dependsOn;
          if (options.evade && !options.dryRun) {
            const rows = await compared();
            dependsOn = dependenciesOf(rows);
            const shortage = shortageIn(rows.reference ?? rows.own, rows.falseAlarmRate);
            if (shortage) tell(`The ood flag is left out. ${shortage}`);
            examiner = bare.guarded({
              registry,
              ...rows,
              only: TEXT_FLAGS.filter((name) => name !== 'ood' || !shortage),
            });
          }
          const { recipe, maxEdits, budget, variants, without = [], seed } = options;
          // A mistyped target or kind is refused before --out is emptied.
          const target =
            options.target === undefined || options.dryRun
              ? undefined
              : answerNamed(examiner.model, options.target);
          checkKinds(without);
          return {
            report: attackReport,
            dependsOn,
            concurrency: AT_ONCE.searching,
            examine: (example, scheduling) =>
              examiner.attack(example, {
                recipe,
                maxEdits,
                budget,
                target,
                variants,
                without,
                seed,
                ...scheduling,
              }),
          };
        },
      ),
    );

  addPromptCommand(program, signal);
  addCheckCommand(program, signal);
  addReportCommand(program, signal);
  addFlagCommands(program, signal);
  addAuditCommands(program, signal);

  modelCommand('typos', 'measure how often a slip in each word flips the answer')
    .option(
      '--slips <n>',
      `about how many slips to try in one example (default: ${DEFAULT_SLIP_SAMPLE}, or fewer for a slow task)`,
      wholeNumberFrom(1),
    )
    .option('--all', 'try every slip')
    .action((file, options) =>
      runOnModel(file, options, signal, (examiner) => ({
        report: typosReport,
        concurrency: AT_ONCE.sampling,
        async examine(example, scheduling) {
          const sample = options.all ? Infinity : options.slips;
          const result = await examiner.typos(example, { sample, seed: options.seed, ...scheduling });
          // The slips themselves would be nine tenths of the output.
          return { ...result, slips: undefined };
        },
      })),
    );

  modelCommand('predict', "show the model's answers").action((file, options) =>
    runOnModel(file, options, signal, (examiner) => ({
      report: predictReport,
      concurrency: AT_ONCE.predicting,
      examine: (example, scheduling) => examiner.predict(example, scheduling),
    })),
  );

  readingCommand(program, 'rows', 'show how a file is read, without a model').action((file, options) =>
    printRows(file, options, signal),
  );

  addFreezeCommand(program, signal);
  addTestCommand(program, signal);
  addCompareCommand(program, signal);
  addLanguageCommands(program, signal);
  addFetchCommand(program, signal);
  addDoctorCommand(program);
  addLspCommand(program);
  addThreadsOption(program);
  return program;
}
