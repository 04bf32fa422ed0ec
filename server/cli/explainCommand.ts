import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { ANCHOR_QUERIES } from '../analyses/explain/anchor';
import {
  checkExplanations,
  type Explanation,
  EXPLANATIONS,
  type ExplanationName,
} from '../analyses/explain/explain';
import { TITLES } from '../analyses/explain/titles';
import type { Example } from '../documents/dataSet';
import type { Prediction } from '../models/prediction';
import { plural } from '../numbers';
import { describeEdits, diffOf, type Edit } from '../text/edits';
import { describePrediction } from '../workspace/answerWords';
import { trainingLocator } from '../workspace/trainingLines';
import { withModelFlags } from './modelChoice';
import { commaList, csvOption, longRunOptions, readingCommand, seedOption } from './options';
import { excerpt, heading, type Page, type Report } from './reports';
import { AT_ONCE, runOnModel } from './run';
import { countOf } from './selection';
import { summing } from './summaries';
import { printable } from './terminal';

export function addExplainCommand(program: Command, signal: AbortSignal): void {
  const command = longRunOptions(readingCommand(program, 'explain', "show what the model's answer rests on"))
    .addOption(csvOption())
    .addOption(seedOption())
    .option('--only <parts>', `some of ${EXPLANATIONS.join(', ')}, with commas between`, commaList);
  withModelFlags(command).action((file, options) => {
    checkExplanations(options.only ?? []);
    return runOnModel(file, options, signal, async (examiner, { input, source }) => {
      const { seed, only = EXPLANATIONS.filter((name) => name !== 'training' || source.kind === 'fit') } =
        options;
      const located = await trainingLocator(source);
      // The stand-in that counts calls never loses its answer, so its anchor is found at once.
      const uncounted = only.includes('anchor') ? ANCHOR_QUERIES.most - ANCHOR_QUERIES.least : 0;
      const closing = {
        queries: uncounted * countOf(input, options),
        overview: () => Promise.resolve({ records: [], lines: () => [] }),
      };
      return {
        report: explainReport,
        concurrency: AT_ONCE.sampling,
        closing: options.dryRun || source.kind === 'chat' ? closing : undefined,
        examine: async (example, scheduling) =>
          located(await examiner.explain(example, { only, seed, ...scheduling })),
      };
    });
  });
}

const explainReport: Report<Explanation> = {
  lines(result, example, page) {
    const { bold, dim, yellow } = page.colours;
    const details = detailsOf(result, example, page);
    return [
      heading(page, printable(describePrediction(result)), excerpt(example.text)),
      ...(result.refusal ? [yellow(`  ${printable(result.refusal.reason)}`)] : []),
      ...EXPLANATIONS.flatMap((name) => {
        const [part, reason] = [result[name], result.notApplicable[name]];
        if (reason !== undefined) return dim(`  ${TITLES[name]}: does not apply. ${reason}`);
        if (!part) return [];
        const lines = [...details[name], dim(printable(part.summary))];
        return [`  ${bold(TITLES[name])}`, ...lines.map((line) => `    ${line}`)];
      }),
    ];
  },
  newSummary: summing(
    ({ anchor, ignored }) => ({
      anchored: anchor?.isConfirmed === true,
      sought: !!anchor,
      tried: ignored?.tried ?? 0,
      ignored: ignored?.variants.length ?? 0,
    }),
    (count) =>
      [
        plural(count('rows'), 'row'),
        count('sought') > 0 && `${count('anchored')} with a confirmed anchor`,
        count('tried') > 0 && `${count('ignored')} of ${plural(count('tried'), 'change')} of meaning ignored`,
      ]
        .filter(Boolean)
        .join('; ') + '.',
  ),
  table: {
    columns:
      'prediction shortest anchor anchorPrecision anchorLowerBound meaningEdits ignored trainingLines'.split(
        ' ',
      ),
    rowsOf: ({ prediction, shortest, anchor, ignored, training }, { text }) => [
      [
        prediction,
        shortest?.variant?.text,
        anchor?.parts.map((part) => part.text).join(' + '),
        anchor?.measured?.precision,
        anchor?.measured?.lowerBound,
        ignored?.tried,
        ignored?.variants.map(({ edits }) => describeEdits(text, edits)).join('; '),
        training?.rows.flatMap(({ copies }) => copies.map(({ line }) => line)).join(', '),
      ],
    ],
  },
};

function detailsOf(
  { shortest, anchor, ignored, training }: Explanation,
  { text }: Example,
  { colours }: Page,
): Record<ExplanationName, string[]> {
  const file = path.relative('.', training?.file ?? '');
  const answered = (variant: Prediction & { text: string }) =>
    `${excerpt(variant.text)}  ${colours.dim('→')} ${printable(describePrediction(variant))}`;
  return {
    shortest: shortest?.variant ? [answered(shortest.variant)] : [],
    anchor: anchor?.parts.length ? [anchor.parts.map((part) => `"${excerpt(part.text)}"`).join(' + ')] : [],
    ignored: (ignored?.variants ?? []).flatMap((variant) => [
      `${printable(describeEdits(text, variant.edits))}  ${colours.dim(variant.edits[0]?.kind ?? '')}`,
      `  ${answered({ ...variant, text: aroundEdits(text, variant.edits) })}`,
    ]),
    training: (training?.rows ?? []).flatMap(({ text: own, label, copies }) =>
      copies.map(
        ({ line = 0 }) =>
          `${colours.dim(printable(`${file}:${line}`))}  [${excerpt(label)}]  ${excerpt(own)}`,
      ),
    ),
  };
}

/** The variant, with long stretches far from its edits cut short. */
function aroundEdits(original: string, edits: Edit[]): string {
  return diffOf(original, edits)
    .flatMap(({ change, text }) => (change === 'removed' ? [] : text))
    .join('');
}
