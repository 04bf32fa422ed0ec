import { type Command, Option } from '@commander-js/extra-typings';
import { shortageIn } from '../analyses/flags/againstReference';
import { TEXT_FLAGS } from '../analyses/flags/flags';
import { misfitOf } from '../attack/fit';
import { checkKinds, KINDS } from '../attack/kinds';
import { RECIPES, recipeNamed } from '../attack/recipes';
import { badInput } from '../errors';
import { answerNamed } from '../models/decision';
import { dependenciesOf } from './corpora';
import { textAttackReport } from './formats/textAttack';
import { modelCommand } from './modelCommand';
import { commaList, falseAlarmOption, referenceOption, vectorsOption, wholeNumberFrom } from './options';
import { attackReport, reductionReport } from './reports';
import { AT_ONCE, runOnModel } from './run';
import { tell } from './terminal';

function help(): string {
  const own = RECIPES.filter(({ composition }) => !composition);
  return [
    '\nRecipes:',
    ...own.map(({ name, summary }) => `  ${name.padEnd(13)}${summary}`),
    `"flipword list" shows ${RECIPES.length - own.length} published ones, such as textfooler and pwws, and your own.`,
    `\nKinds of edit: ${KINDS.join(', ')}`,
  ].join('\n');
}

export function addAttackCommand(program: Command, signal: AbortSignal): void {
  modelCommand(program, 'attack', 'find edits that flip the answer')
    .option('--recipe <name>', 'the kind of attack', 'default')
    .option(
      '--max-edits <n>',
      "the most words to edit in a variant (default: the recipe's)",
      wholeNumberFrom(1),
    )
    .option('--budget <queries>', 'the most queries for one example', wholeNumberFrom(1))
    .option('--target <label>', 'count only flips to this label')
    .option('--variants <n>', "how many variants to look for (default: the recipe's)", wholeNumberFrom(1))
    .option('--without <kinds>', 'kinds of edit to leave out, with commas between', commaList)
    .addOption(
      new Option('--format <format>', 'whose summary and CSV columns to write').choices([
        'flipword',
        'textattack',
      ]),
    )
    .option('--no-judge', "leave out the validity of a published or own recipe's variants")
    .addOption(vectorsOption())
    .option(
      '--paraphraser <model>',
      'a chat model for the paraphrase recipe (default: translation there and back)',
    )
    .option('--evade', 'count only flips that the ood, malformed and unnatural flags all miss')
    .addOption(referenceOption())
    .addOption(falseAlarmOption())
    .addHelpText('after', help)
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
          const { recipe, maxEdits, budget, variants, without = [], seed, judge } = options;
          // A mistyped target or kind, or a recipe that does not suit the model, is refused before --out is emptied.
          const target =
            options.target === undefined || options.dryRun
              ? undefined
              : answerNamed(examiner.model, options.target);
          checkKinds(without);
          const chosen = recipeNamed(recipe, examiner.options.recipes);
          const misfit = misfitOf(chosen, examiner.model, target);
          if (misfit) throw badInput(misfit);
          const report = chosen.composition?.aim.outcome === 'reduced' ? reductionReport : attackReport;
          return {
            report: options.format === 'textattack' ? textAttackReport(examiner, report) : report,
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
                judge,
                ...scheduling,
              }),
          };
        },
      ),
    );
}
