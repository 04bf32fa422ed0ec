import type { Command } from '@commander-js/extra-typings';
import { budgetOf, type PromptStudy, type StudyOptions } from '../analyses/prompts/study';
import type { Example } from '../documents/dataSet';
import type { ModelSource } from '../models/source';
import type { Examiner } from '../workspace/examiner';
import { withModelFlags } from './modelChoice';
import { readingCommand, seedOption, wholeNumberFrom } from './options';
import { Progress } from './progress';
import { studyOverview } from './promptReports';
import type { Overview } from './reports';
import { runOnModel } from './run';

export function addPromptCommand(program: Command, signal: AbortSignal): void {
  withModelFlags(
    readingCommand(program, 'prompt', "vary a prompt's own wording and format, on all its cases")
      .option(
        '--budget <queries>',
        'the most queries in all (default: 4000, or 1000 for a chat server)',
        wholeNumberFrom(50),
      )
      .option('--no-rewordings', 'try typos and formats alone, which need no helper model')
      .addOption(seedOption()),
  ).action((file, options) =>
    runOnModel(file, { ...options, isStrict: true, needsAllRows: true }, signal, (examiner, { source }) => ({
      concurrency: 1,
      examine: () => Promise.resolve({}),
      closing: studying(examiner, source, { ...options, signal }, (study) =>
        studyOverview(examiner.model, study),
      ),
    })),
  );
}

/** The part of a job that varies the prompt. */
export function studying(
  examiner: Examiner,
  source: ModelSource,
  {
    budget,
    seed,
    signal,
    rewordings,
  }: Pick<StudyOptions, 'budget' | 'seed' | 'signal'> & { rewordings: boolean },
  show: (study: PromptStudy) => Overview,
) {
  return {
    queries: budgetOf({ isRandom: source.kind === 'chat' }, budget),
    async overview(examples: Example[]) {
      let progress: Progress | undefined;
      const onProgress = ({ variations, planned }: PromptStudy) => {
        progress ??= new Progress('Varying the prompt', planned);
        progress.total = planned;
        progress.moveTo(variations.length);
      };
      const language = rewordings ? examiner.options.language : undefined;
      try {
        return show(await examiner.studyPrompt({ budget, seed, signal, language, onProgress }, examples));
      } finally {
        progress?.stop();
      }
    },
  };
}
