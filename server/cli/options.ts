import path from 'node:path';
import {
  type Command,
  type CommandUnknownOpts,
  InvalidArgumentError,
  Option,
} from '@commander-js/extra-typings';
import { FALSE_ALARM_RATES } from '../analyses/flags/flags';
import { badInput } from '../errors';
import { DEFAULT_MAX_SKIPPED } from '../workspace/coverage';

export const FILE_HELP = 'a data file, such as CSV, JSONL, YAML, Parquet or xlsx, or a prompt file';

/** The option, or the command, that writes a file with each extension. */
const FORMATS: Record<string, string> = {
  '.jsonl': 'json',
  '.ndjson': 'json',
  '.json': 'json',
  '.csv': 'csv',
  '.sarif': 'sarif',
  '.xml': 'junit',
  '.html': 'report',
};

/** A command that prints a result for each row. */
export function printingCommand(parent: Command, name: string, description: string) {
  return parent
    .command(name)
    .description(description)
    .option('--limit <n>', 'only the first N examples', wholeNumberFrom(1))
    .option('--out <file>', 'write the results there')
    .option('--no-cache', 'ignore stored results')
    .option('--json', 'print one JSON object a line')
    .hook('preAction', followExtension);
}

/** `--out flips.csv` means `--csv flips.csv`, and so on. Plain text under such a name would fool its reader. */
function followExtension(command: CommandUnknownOpts): void {
  const { out, json } = command.opts();
  if (typeof out !== 'string' || json) return;
  const extension = path.extname(out).toLowerCase();
  const format = FORMATS[extension];
  if (format === 'json') command.setOptionValue('json', true);
  if (format === undefined || format === 'json' || format === command.name()) return;
  if (!command.options.some((option) => option.name() === format) || command.getOptionValue(format)) {
    throw badInput(
      `${command.name()} cannot write its text as ${extension}. Give --out a .txt or a .jsonl file.`,
    );
  }
  command.setOptionValue(format, out).setOptionValue('out', undefined);
}

/** For a command that may take hours. */
export function longRunOptions<Args extends unknown[], Options extends Record<string, unknown>>(
  command: Command<Args, Options>,
) {
  return command
    .addOption(sampleOption())
    .option('--resume', 'go on with the run that was writing to --out')
    .hook('preAction', (own) => {
      own.setOptionValue('command', own.name());
    });
}

export function csvOption() {
  return new Option('--csv <file>', 'write the results as a table for a spreadsheet');
}

/** A command on the rows of a file, or on one text. */
export function readingCommand(parent: Command, name: string, description: string) {
  return withColumns(
    printingCommand(parent, name, description)
      .argument('[file]', FILE_HELP)
      .option('--text <text>', 'one text, in place of a file')
      .option('--label <label>', 'the right label for --text')
      .option('--paired-with <text>', 'the text that comes before --text in a pair')
      .option(
        '--cases <file>',
        "if FILE is a prompt, the data file with its cases (default: its own, or the binding's)",
      ),
  );
}

export function withColumns<Args extends unknown[], Options extends Record<string, unknown>>(
  command: Command<Args, Options>,
) {
  return command
    .option('--text-column <name>', 'the column with the text (default: found on its own)')
    .option('--label-column <name>', 'the column with the label (default: found on its own)')
    .option('--no-label-column', 'treat the file as unlabelled')
    .option('--pair <first,second>', 'two columns that the model reads together', twoNames)
    .option('--no-pair', 'give the model the text column alone');
}

export function seedOption() {
  return new Option('--seed <n>', 'the seed of all random choices').argParser(wholeNumberFrom(0)).default(0);
}

export function sampleOption() {
  return new Option('--sample <n>', 'only N examples, drawn at random with each label in its share')
    .argParser(wholeNumberFrom(1))
    .conflicts('limit');
}

export function maxSkippedOption() {
  return new Option('--max-skipped <share>', 'fail if more of the rows are skipped or run out of budget')
    .argParser(shareFrom(0))
    .default(DEFAULT_MAX_SKIPPED);
}

export function referenceOption() {
  return new Option(
    '--reference <file>',
    "the rows to compare with, such as the training set (default: the binding's, else the file's own)",
  );
}

export function falseAlarmOption() {
  const { least, usual, most } = FALSE_ALARM_RATES;
  return new Option(
    '--false-alarm-rate <share>',
    `the share of ordinary rows that ood may flag (default: ${usual})`,
  ).argParser(shareFrom(least, most));
}

export function vectorsOption() {
  return new Option('--vectors <file>', "a GloVe or word2vec text file (default: Flipword's own vectors)");
}

export function wholeNumberFrom(least: number) {
  return (value: string): number => {
    if (!/^\d+$/.test(value) || Number(value) < least) {
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    }
    return Number(value);
  };
}

export function decimal(value: string): number {
  if (!value.trim() || !Number.isFinite(Number(value)))
    throw new InvalidArgumentError('It must be a number, such as 0.8.');
  return Number(value);
}

/** Adds to the items of the same option given earlier. */
export function commaList(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(',').map((item) => item.trim())];
}

export function twoNames(list: string): [string, string] {
  const [first, second, third] = commaList(list);
  if (!first || !second || third !== undefined)
    throw new InvalidArgumentError('Give two names, with a comma between.');
  return [first, second];
}

export function shareFrom(least: number, most = 1) {
  return (text: string): number => {
    const share = decimal(text);
    if (share < least || share > most)
      throw new InvalidArgumentError(`Give a share from ${least} to ${most}.`);
    return share;
  };
}
