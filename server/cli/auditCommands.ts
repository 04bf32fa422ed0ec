import type { Command } from '@commander-js/extra-typings';
import type { Corpus } from '../analyses/corpus/corpus';
import { driftBetween } from '../analyses/drift';
import { DEFAULT_GIVEAWAYS, giveawaysIn } from '../analyses/giveaways';
import { slicesOf } from '../analyses/slices';
import type { DataSet, Example } from '../documents/dataSet';
import { badInput } from '../errors';
import type { ModelRegistry } from '../models/registry';
import { bindingOf, columnsOf } from '../workspace/config';
import { readReference, referenceFor } from '../workspace/reference';
import { driftOverview, giveawaysOverview, SHOWN_SLICES, slicesOverview } from './auditReports';
import { corpusOf } from './corpora';
import { type Input, inputFrom, readInput } from './input';
import { chooseModel, withModelFlags } from './modelChoice';
import { FILE_HELP, printingCommand, seedOption, wholeNumberFrom, withColumns } from './options';
import { printOverview } from './printer';
import { AT_ONCE, runOnModel, withModels } from './run';
import { firstExamples } from './selection';

export function addAuditCommands(program: Command, signal: AbortSignal): void {
  const fileCommand = (name: string, description: string) =>
    withColumns(printingCommand(program, name, description).argument('<file>', FILE_HELP));

  fileCommand('giveaways', 'list words that predict a label on their own')
    .option('--count <n>', 'the most words to list', wholeNumberFrom(1), DEFAULT_GIVEAWAYS)
    .action((file, options) =>
      withModels(signal, async (registry) => {
        const input = await readInput(file, options);
        const corpus = corpusOfPart(
          registry,
          file,
          input.dataSet,
          firstExamples(input, input, options.limit),
          options,
        );
        if (labelCountOf(corpus) < 2) throw tooFewLabels('Giveaways need two labels or more', corpus, input);
        const giveaways = await giveawaysIn(corpus, { count: options.count, signal });
        await printOverview(input, options, giveawaysOverview(giveaways, options.count));
      }),
    );

  fileCommand('drift', 'test whether two files can be told apart, and by which words')
    .argument('[other]', "the file to compare it with (default: the file's reference)")
    .addOption(seedOption())
    .action((file, other, options) =>
      withModels(signal, async (registry) => {
        const input = await readInput(file, options);
        const reference =
          other === undefined
            ? referenceFor(input, chooseModel(input, {}, true).source)
            : { file: other, columns: columnsOf(bindingOf(input.config, other)) };
        if (!reference) throw badInput(`Name the file to compare with: flipword drift ${file} OTHER.`);
        const second = inputFrom(reference, await readReference(reference, input.dataSet));
        const read = (name: string, each: Input) =>
          corpusOfPart(registry, name, each.dataSet, firstExamples(each, each, options.limit), options);
        const { seed } = options;
        const drift = await driftBetween(read(file, input), read(reference.file, second), { seed, signal });
        const overview = driftOverview(drift, [file, reference.file]);
        await printOverview(input, { ...options, reference: reference.file }, overview);
      }),
    );

  withModelFlags(
    fileCommand('slices', "rank clusters of similar rows by the model's error rate")
      .option(
        '--count <n>',
        `the most slices to list (default: ${SHOWN_SLICES}, or all with --json)`,
        wholeNumberFrom(1),
      )
      .addOption(seedOption()),
  ).action((file, options) =>
    runOnModel(file, { ...options, needsAllRows: true }, signal, (examiner, { input, registry }) => {
      const examples = input.dataSet.examples.slice(0, options.limit);
      const corpus = corpusOfPart(registry, file, input.dataSet, examples, options);
      if (labelCountOf(corpus) === 0 && examples.every((example) => examiner.expected(example) === undefined))
        throw tooFewLabels('Slices need labels to tell wrong answers', corpus, input);
      if (examiner.labels.isMismatch)
        throw badInput("Slices need labels that match the model's. Give --label-map, or another --model.");
      return {
        concurrency: AT_ONCE.predicting,
        examine: async (example: Example, scheduling) => ({
          correct: (await examiner.predict(example, scheduling)).correct,
        }),
        async conclude(results) {
          const isWrong = results.map(({ correct }) => (correct === null ? undefined : !correct));
          const slices = await slicesOf(corpus, isWrong, { seed: options.seed, signal });
          return slicesOverview(slices, isWrong, { corpus, examples, count: options.count });
        },
      };
    }),
  );
}

function corpusOfPart(
  registry: ModelRegistry,
  file: string,
  dataSet: DataSet,
  examples: Example[],
  { cache }: { cache: boolean },
): Corpus {
  // The index of a part would replace the stored one of the whole file.
  const isWhole = examples.length === dataSet.examples.length;
  return corpusOf(registry, file, { ...dataSet, examples }, { cache: cache && isWhole });
}

function labelCountOf({ distinct }: Corpus): number {
  return new Set([...distinct.values()].flatMap(({ copies }) => copies.flatMap(({ label }) => label ?? [])))
    .size;
}

function tooFewLabels(need: string, corpus: Corpus, { dataSet }: Input) {
  const { name, examples } = corpus.rows;
  const count = labelCountOf(corpus) === 0 ? 'none' : 'one';
  return examples.length < dataSet.examples.length && dataSet.labelColumn !== undefined
    ? badInput(`${need}, and that part of ${name} has ${count}. Raise --limit.`)
    : badInput(`${need}, and ${name} has ${count}. Name their column with --label-column.`);
}
