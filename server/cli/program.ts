import { Command, Option } from '@commander-js/extra-typings';
import { version } from '../../package.json';
import { DEFAULT_SLIP_SAMPLE } from '../analyses/typoSensitivity';
import { checkKinds, KINDS } from '../attack/kinds';
import { RECIPES } from '../attack/recipes';
import { locate } from '../documents/dataSet';
import { answerNamed } from '../models/decision';
import { DEFAULT_SEVERITIES } from '../workspace/codes';
import { DEFAULT_THRESHOLDS, findingsOf, rangeOf } from '../workspace/findings';
import { checkRow, Step } from '../workspace/rowCheck';
import { addLanguageCommands } from './languageCommands';
import { withModelFlags } from './modelChoice';
import { commaList, printingCommand, shareFrom, twoNames, vectorsOption, wholeNumberFrom } from './options';
import { attackReport, checkReport, predictReport, typosReport } from './reports';
import { printRows } from './rows';
import { runOnModel } from './run';
import { addTestCommand } from './testCommand';

/** Enough rows at once to fill batches, with one query each, a dozen or hundreds. */
const PREDICTING_AT_ONCE = 512;
const SEARCHING_AT_ONCE = 24;
const SAMPLING_AT_ONCE = 3;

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

  const readingCommand = (name: string, description: string) =>
    printingCommand(program, name, description)
      .argument('[file]', 'a data file, such as CSV, JSONL, YAML, Parquet or xlsx')
      .option('--text <text>', 'one text, in place of a file')
      .option('--label <label>', 'the right label for --text')
      .option('--paired-with <text>', 'the text that comes before --text in a pair')
      .option('--text-column <name>', 'the column with the text (default: found on its own)')
      .option('--label-column <name>', 'the column with the label (default: found on its own)')
      .option('--no-label-column', 'treat the file as unlabelled')
      .option('--pair <first,second>', 'two columns that the model reads together', twoNames)
      .option('--no-pair', 'give the model the text column alone');
  const modelCommand = (name: string, description: string) =>
    withModelFlags(
      readingCommand(name, description).option(
        '--seed <n>',
        'the seed of all random choices',
        wholeNumberFrom(0),
        0,
      ),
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
    .addHelpText(
      'after',
      `\nRecipes:\n${RECIPES.map(({ name, summary }) => `  ${name.padEnd(13)}${summary}`).join('\n')}\n\nKinds of edit: ${KINDS.join(', ')}`,
    )
    .action((file, options) =>
      runOnModel(file, options, signal, (examiner) => {
        const { recipe, maxEdits, budget, variants, without = [], seed } = options;
        // A mistyped target or kind is refused before --out is emptied.
        const target =
          options.target === undefined || options.dryRun
            ? undefined
            : answerNamed(examiner.model, options.target);
        checkKinds(without);
        return {
          report: attackReport,
          concurrency: SEARCHING_AT_ONCE,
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
      }),
    );

  const { typoRate, rewordingValidity } = DEFAULT_THRESHOLDS;
  modelCommand('check', 'list what the editor underlines')
    .option('--typo-rate <share>', 'the share of slips that must flip a row', shareFrom(0.01), typoRate)
    .option(
      '--rewording-validity <share>',
      'what the judge must give a rewording',
      shareFrom(rewordingValidity),
      rewordingValidity,
    )
    .option('--no-rewordings', 'do not look for rewordings, which take longest')
    .action((file, options) =>
      runOnModel(file, { ...options, isStrict: true }, signal, (examiner, { document }) => ({
        report: checkReport,
        concurrency: SEARCHING_AT_ONCE,
        async examine(example, scheduling) {
          const check = await checkRow(examiner, example, Step.wording, {
            typoRate: options.typoRate,
            seed: options.seed,
            language: options.rewordings ? examiner.options.language : undefined,
            ...scheduling,
          });
          const findings = findingsOf(example, check, examiner, options)
            .filter(({ ignoredBy }) => !ignoredBy)
            .map(({ code, span, message }) => {
              const range = rangeOf(document, locate(document.getText(), example, span));
              return { code, severity: DEFAULT_SEVERITIES[code], range, message };
            });
          return { findings };
        },
      })),
    );

  modelCommand('typos', 'measure how often a slip in each word flips the answer')
    .option(
      '--sample <n>',
      'about how many slips to try in one example',
      wholeNumberFrom(1),
      DEFAULT_SLIP_SAMPLE,
    )
    .option('--all', 'try every slip')
    .action((file, options) =>
      runOnModel(file, options, signal, (examiner) => ({
        report: typosReport,
        concurrency: SAMPLING_AT_ONCE,
        async examine(example, scheduling) {
          const sample = options.all ? Infinity : options.sample;
          const result = await examiner.typos(example, { sample, seed: options.seed, ...scheduling });
          // The slips themselves would be nine tenths of the output.
          return { ...result, slips: undefined };
        },
      })),
    );

  modelCommand('predict', "show the model's answers").action((file, options) =>
    runOnModel(file, options, signal, (examiner) => ({
      report: predictReport,
      concurrency: PREDICTING_AT_ONCE,
      examine: (example, scheduling) => examiner.predict(example, scheduling),
    })),
  );

  readingCommand('rows', 'show how a file is read, without a model').action((file, options) =>
    printRows(file, options, signal),
  );

  addTestCommand(program, signal);
  addLanguageCommands(program, signal);
  return program;
}
