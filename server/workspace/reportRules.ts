import type { SearchedRow } from '../analyses/rules/candidates';
import { type RuleOptions, type Rules, rulesFrom } from '../analyses/rules/rules';
import type { Example } from '../documents/dataSet';
import type { Model } from '../models/model';
import { excerptOf, openingOf, shortName } from '../text/excerpts';
import type { AuditContents } from './reportContents';

const EXAMPLES_SHOWN = 3;

/** A row with its number and its line in the whole file. */
export type PlacedExample = Example & { line: number };

/** What a file's rules are worked out from. */
export interface RuleBasis {
  model: Model;
  rows: SearchedRow<PlacedExample>[];
  options: RuleOptions;
}

export async function reportedRules({ model, rows, options }: RuleBasis): Promise<AuditContents['rules']> {
  return shortened(await rulesFrom(model, rows, options));
}

function shortened({ rules, summary }: Rules<PlacedExample>): AuditContents['rules'] {
  return {
    summary,
    rules: rules.map(({ cases, ...rule }) => ({
      ...rule,
      examples: cases
        .slice(0, EXAMPLES_SHOWN)
        .map(({ subject: { row, line, text }, original, flip, isSource }) => {
          const excerpt = excerptOf(text, flip.edits);
          return {
            ...{ row, line, isSource, opening: openingOf(text), text: excerpt.text },
            edits: excerpt.spans.map((edit) => ({ ...edit, replacement: shortName(edit.replacement) })),
            before: shortName(original.prediction),
            after: shortName(flip.prediction),
          };
        }),
    })),
  };
}
