import type { Prediction } from '../../models/prediction';
import { plural } from '../../numbers';
import { type Variant, variantOf } from '../../text/edits';
import { type Baseline, confirmedKept, noteOnSameness } from './baseline';
import { meaningChangesIn } from './meaningChanges';

export const MAX_MEANING_EDITS = 12;

export interface IgnoredEdits {
  /** How many edits that change the meaning were made, each alone. */
  tried: number;
  /** Those that left the answer as it was. */
  variants: (Variant & Prediction)[];
  summary: string;
}

export async function ignoredEditsOf(baseline: Baseline): Promise<IgnoredEdits> {
  const { text, field } = baseline.subject;
  const changes = await meaningChangesIn(text, baseline.isOpen, MAX_MEANING_EDITS);
  const answers = await Promise.all(
    changes.map(async (change) => {
      const variant = variantOf(text, [{ ...change, field }]);
      const answer = await confirmedKept(baseline, variant.text);
      return answer && { ...answer, ...variant };
    }),
  );
  const variants = answers.filter((variant) => !!variant);
  const note = variants.length > 0 ? noteOnSameness(baseline) : '';
  return { tried: changes.length, variants, summary: summaryOf(variants.length, changes.length) + note };
}

function summaryOf(ignored: number, tried: number): string {
  if (tried === 0) return 'No place was found where a negation or an antonym is sure to be grammatical.';
  const changes = `${plural(tried, 'change')} of meaning`;
  return ignored === 0
    ? `Of ${changes}, the model ignored none.`
    : `The answer stayed the same under ${ignored} of ${changes}. That is a fault only if the label should have changed: a topic, say, outlasts a negation.`;
}
