import type { Scheduling } from '../../models/model';
import { indexOfLargest } from '../../numbers';
import { capitalised } from '../../text/casing';
import type { Language } from '../language';
import { NAMES } from '../phrases';
import { type Change, changesBetween } from './changes';
import { quickFeatures, slowFeatures } from './features';
import { classify } from './network';
import { flourishesIn } from './plainForm';
import { nameKindOf, punctuationRefusalOf, refusalOf } from './refusals';
import { isTypo, typoFeatures } from './typoFeatures';
import weights from './weights.json';
import { biasOf } from './wordBiases';

export const VALID_FROM = 0.5;
/** Set by rule, not fitted: a text that is only written another way, each piece of shorthand or padding, another name. */
const RULE_VALIDITY = { rewritten: 0.97, flourish: 0.94, name: 0.85 };
/** In the order of the network's labels, after `valid`. */
const FAULTS = ['is not grammatical', 'does not read naturally', 'changes the meaning'];

export interface Judgement {
  /** The chance that a reader finds the variant fluent and the same in meaning. */
  validity: number;
  valid: boolean;
  /** Why not. */
  reason?: string;
}

interface Doubt {
  validity: number;
  reason: string;
}

/**
 * Whether `variant` is a fair way to write `original`. The model under attack has no say in it.
 * Without `language`, no change of wording passes.
 */
export async function judge(
  language: Language | undefined,
  original: string,
  variant: string,
  scheduling: Scheduling = {},
): Promise<Judgement> {
  if (original === variant) return { validity: 1, valid: true };
  const changes = changesBetween(original, variant);
  if (!changes) return { validity: 0, valid: false, reason: 'Too much has changed for it to be an edit.' };
  const refusal = punctuationRefusalOf(original, variant);
  if (refusal) return { validity: 0, valid: false, reason: refusal };

  const doubts = await Promise.all(
    changes.map(async (change) => {
      const { validity, reason } = await doubtOf(language, change, scheduling);
      return { validity, reason: `"${change.before}" → "${change.after}" ${reason}.` };
    }),
  );
  const added = Math.max(0, flourishesIn(variant) - flourishesIn(original));
  doubts.push({
    validity: RULE_VALIDITY.rewritten * RULE_VALIDITY.flourish ** added,
    reason: 'It has too much shorthand or padding.',
  });

  // One bad edit spoils a variant, so the more it has, the surer each must be.
  const validity = doubts.reduce((product, doubt) => product * doubt.validity, 1);
  if (validity >= VALID_FROM) return { validity, valid: true };
  const worst = doubts.reduce((a, b) => (b.validity < a.validity ? b : a));
  const reason =
    worst.validity < VALID_FROM ? worst.reason : 'Each edit might pass, but together they are too doubtful.';
  return { validity, valid: false, reason };
}

async function doubtOf(
  language: Language | undefined,
  change: Change,
  scheduling: Scheduling,
): Promise<Doubt> {
  if (isTypo(change)) {
    return {
      validity: classify(weights.typo, typoFeatures(change))[0] ?? 0,
      reason: 'is hard to read as that word',
    };
  }
  const kind = await nameKindOf(change);
  if (
    kind &&
    (NAMES[kind].includes(capitalised(change.after)) ||
      kind === (await nameKindOf({ ...change, before: change.after })))
  ) {
    return { validity: RULE_VALIDITY.name, reason: 'changes a name' };
  }
  const refusal = await refusalOf(change);
  if (refusal) return { validity: 0, reason: refusal };
  if (!language) return { validity: 0, reason: 'cannot be judged without the helper models' };

  const models = await language.models();
  const [[quick], slow] = await Promise.all([
    quickFeatures(models, [change], scheduling),
    slowFeatures(models, change, scheduling),
  ]);
  const [validity = 0, ...faults] = classify(weights.full, { ...quick, ...slow }, biasOf(change));
  return { validity, reason: FAULTS[indexOfLargest(faults)] ?? '' };
}
