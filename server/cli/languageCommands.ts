import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { judge } from '../language/judge/judge';
import { examinerOptionsOf } from '../workspace/config';
import { readPairs } from './input';
import { printingCommand, vectorsOption } from './options';
import { judgeReport, similarityReport } from './reports';
import { printResults } from './results';
import { withModels } from './run';

const PAIRS_AT_ONCE = 32;

/** The commands on pairs of texts, which need no model of the user's. */
export function addLanguageCommands(program: Command, signal: AbortSignal): void {
  printingCommand(program, 'judge', 'score how fair a variant is to its original')
    .usage('[options] <file | original variant>')
    .argument('[input...]', 'a file with the columns "original" and "variant", or those two texts')
    .action((words, options) =>
      withModels(signal, async (_, language) =>
        printResults(await readPairs(words, ['original', 'variant']), options, signal, {
          report: judgeReport,
          concurrency: PAIRS_AT_ONCE,
          examine: ({ text, fields }, scheduling) => judge(language, text, fields?.variant ?? '', scheduling),
        }),
      ),
    );

  const vectors = program.command('vectors').description('look into word vectors');
  printingCommand(vectors, 'similarity', 'give the cosine of two words')
    .usage('[options] <file | word1 word2>')
    .argument('[input...]', 'a file with the columns "word1" and "word2", or those two words')
    .addOption(vectorsOption())
    .action(async (words, options) => {
      const input = await readPairs(words, ['word1', 'word2']);
      const file = options.vectors
        ? path.resolve(options.vectors)
        : examinerOptionsOf(input.config, undefined).vectors;
      return withModels(signal, (_, language) =>
        printResults(input, options, signal, {
          report: similarityReport,
          concurrency: PAIRS_AT_ONCE,
          examine: async ({ text, fields }) => ({
            similarity: await language.similarity(text, fields?.word2 ?? '', file),
          }),
        }),
      );
    });
}
