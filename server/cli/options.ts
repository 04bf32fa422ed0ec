import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';

/** A command that prints a result for each row. */
export function printingCommand(parent: Command, name: string, description: string) {
  return parent
    .command(name)
    .description(description)
    .option('--limit <n>', 'only the first N examples', wholeNumberFrom(1))
    .option('--out <file>', 'write the results there')
    .option('--no-cache', 'ignore stored results')
    .option('--json', 'print one JSON object a line');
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

export function shareFrom(least: number) {
  return (text: string): number => {
    const share = decimal(text);
    if (share < least || share > 1) throw new InvalidArgumentError(`Give a share from ${least} to 1.`);
    return share;
  };
}
