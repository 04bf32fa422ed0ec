import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { Flagger } from '../analyses/flags/flagger';
import { FLAGS } from '../analyses/flags/flags';
import { locate } from '../documents/dataSet';
import { badInput } from '../errors';
import { DEFAULT_SEVERITIES, PROMPT_CODES, ROW_CODES } from '../workspace/codes';
import { findingsOf, flagFindingsOf, ignoring } from '../workspace/findings';
import { FindingsBaseline } from '../workspace/findingsBaseline';
import { checkRow, Step, whySkipped } from '../workspace/rowCheck';
import { CheckGate } from './checkGate';
import { withCheckOptions } from './checkOptions';
import { checkReport, promptOverview } from './checkReport';
import { dependenciesOf } from './corpora';
import {
  commaList,
  csvOption,
  longRunOptions,
  maxSkippedOption,
  readingCommand,
  shareFrom,
  wholeNumberFrom,
} from './options';
import { studying } from './promptCommand';
import { promptFindingsIn } from './promptReports';
import { AT_ONCE, runOnModel } from './run';
import { rangeIn } from './selection';

const FAILING: readonly string[] = ['warning', 'information', ...ROW_CODES, ...PROMPT_CODES];

export function addCheckCommand(program: Command, signal: AbortSignal): void {
  const command = longRunOptions(readingCommand(program, 'check', 'list what the editor underlines'))
    .addOption(csvOption())
    .option('--sarif <file>', 'write the findings for code scanning')
    .option('--junit <file>', 'write a test for each row');
  withCheckOptions(command)
    .addOption(
      new Option('--budget <queries>', "the most queries for one row's rewordings").argParser(
        wholeNumberFrom(1),
      ),
    )
    .optionsGroup('When to fail:')
    .option('--baseline <file>', 'fail on findings that this file does not list')
    .option('--update', 'write the present findings to --baseline')
    .option('--fail-on <kinds>', 'count only these codes, or "warning" for all that severe', failingKinds)
    .option('--max-findings <n>', 'fail on more findings than this', wholeNumberFrom(0))
    .option('--max-rate <share>', 'fail if more of the rows have a finding', shareFrom(0))
    .addOption(maxSkippedOption())
    .action((file, options) => {
      if (options.update && options.baseline === undefined)
        throw badInput('--update writes a baseline. Name its file with --baseline.');
      if (options.budget !== undefined && !options.rewordings)
        throw badInput('--budget limits the search for rewordings. Leave out --no-rewordings.');
      if (file === undefined && (options.baseline ?? options.sarif) !== undefined)
        throw badInput('--baseline and --sarif are about a file. Give one in place of --text.');
      const baseline =
        options.baseline === undefined
          ? undefined
          : FindingsBaseline.read(options.baseline, !!options.update);
      const settings = { ...options, isStrict: true, needsAllRows: options.flags };
      return runOnModel(file, settings, signal, async (examiner, { input, registry, source, compared }) => {
        const { model } = examiner;
        const corpora = options.flags ? await compared() : undefined;
        const flagger = corpora && new Flagger(registry, { ...examiner.options, ...corpora, model });
        const unsought = unsoughtCodes(options, corpora?.reference !== undefined);
        const idle = options.failOn?.find((code) => unsought.has(code));
        if (idle)
          throw badInput(
            `--fail-on ${idle} could never fail ${unsought.get(idle) ?? ''}. Remove it, or change that.`,
          );
        const gate = new CheckGate(
          input.file ?? 'text',
          source.name,
          { ...options, unsought: [...unsought.keys()] },
          baseline,
        );
        return {
          report: checkReport,
          concurrency: AT_ONCE.searching,
          gate,
          dependsOn: { 'the baseline': baseline?.key, ...(corpora && dependenciesOf(corpora)) },
          closing:
            source.prompt && 'file' in source.prompt
              ? studying(examiner, source, { ...options, budget: undefined, signal }, (study) => {
                  const { prompt, place, found } = promptFindingsIn(examiner, study);
                  const marked = found.map(({ finding, entry }) => ({
                    finding: { ...finding, ...gate.markOf(entry) },
                    entry,
                  }));
                  gate.addPrompt(place, marked);
                  return promptOverview(
                    prompt,
                    place,
                    marked.map(({ finding }) => finding),
                  );
                })
              : undefined,
          async examine(example, scheduling, part) {
            const { typoRate, seed, budget } = options;
            const language = options.rewordings ? examiner.options.language : undefined;
            const check = await checkRow(examiner, example, Step.wording, {
              ...{ typoRate, seed, budget, language },
              ...scheduling,
            });
            const flags = flagger ? await flagger.flag(example, scheduling) : {};
            const findings = [
              ...findingsOf(example, check, examiner, options),
              ...flagFindingsOf(example, flags, examiner.options),
            ]
              .filter(({ ignoredBy }) => !ignoredBy)
              .map(({ code, span, message }) => ({
                ...{ code, severity: DEFAULT_SEVERITIES[code] },
                range: rangeIn(part, locate(part.dataSet.source, example, span)),
                message,
                ...gate.markOf(ignoring(code, example)),
              }));
            return { findings, skipped: whySkipped(check) };
          },
        };
      });
    });
}

/** The codes that a run does not look for, each with the reason. */
function unsoughtCodes(
  { flags, rewordings }: { flags: boolean; rewordings: boolean },
  hasReference: boolean,
) {
  const reasons = new Map<string, string>();
  if (!rewordings) reasons.set('wording-flip', 'with --no-rewordings');
  if (!hasReference) reasons.set('leak', 'without a --reference');
  if (!flags) for (const flag of FLAGS) reasons.set(flag, 'with --no-flags');
  return reasons;
}

function failingKinds(list: string, earlier?: string[]): string[] {
  const kinds = commaList(list, earlier);
  if (kinds.every((kind) => FAILING.includes(kind))) return kinds;
  throw new InvalidArgumentError(`Choose among: ${FAILING.join(', ')}.`);
}
