import { Command } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { DEFAULT_SLIP_SAMPLE } from '../analyses/typoSensitivity';
import { addAttackCommand } from './attackCommand';
import { addAuditCommands } from './auditCommands';
import { addBehaveCommand } from './behaveCommand';
import { addCheckCommand } from './checkCommand';
import { addCompareCommand } from './compareCommand';
import { addDoctorCommand } from './doctorCommand';
import { addExplainCommand } from './explainCommand';
import { addFetchCommand } from './fetchCommand';
import { addFlagCommands } from './flagCommands';
import { addFreezeCommand } from './freezeCommand';
import { addLanguageCommands } from './languageCommands';
import { addListCommand } from './listCommand';
import { addLspCommand } from './lspCommand';
import { modelCommand } from './modelCommand';
import { readingCommand, wholeNumberFrom } from './options';
import { addPromptCommand } from './promptCommand';
import { addReportCommand } from './reportCommand';
import { predictReport, typosReport } from './reports';
import { printRows } from './rows';
import { addRulesCommand } from './rulesCommand';
import { AT_ONCE, runOnModel } from './run';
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

  addAttackCommand(program, signal);
  addPromptCommand(program, signal);
  addCheckCommand(program, signal);
  addReportCommand(program, signal);
  addExplainCommand(program, signal);
  addRulesCommand(program, signal);
  addFlagCommands(program, signal);
  addAuditCommands(program, signal);

  modelCommand(program, 'typos', 'measure how often a slip in each word flips the answer')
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

  modelCommand(program, 'predict', "show the model's answers").action((file, options) =>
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
  addListCommand(program);
  addTestCommand(program, signal);
  addBehaveCommand(program, signal);
  addCompareCommand(program, signal);
  addLanguageCommands(program, signal);
  addFetchCommand(program, signal);
  addDoctorCommand(program);
  addLspCommand(program);
  addThreadsOption(program);
  return program;
}
