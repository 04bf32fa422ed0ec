// The panel imports this file, so it must import nothing heavy.
import { percent, plural, shareInterval } from '../../numbers';
import type { PromptStudy, Tried } from './study';
import type { Sturdiest } from './sturdiest';

const points = (share: number) => Math.round(100 * share);

export function describeProgress({ variations, planned, spread }: PromptStudy): string {
  if (spread) return 'looking for a sturdier wording';
  return variations.length < planned
    ? `${variations.length} of ${planned} variations tried`
    : 'looking for rewordings';
}

export function describeAccuracy({ right, cases, isLabelled }: PromptStudy): string {
  if (!isLabelled)
    return `${plural(cases, 'case')} without labels: each variation is set against the answers that they get now.`;
  const [low, high] = shareInterval(right, cases).map(points);
  return `Right on ${right} of ${plural(cases, 'case')} (${percent(right / cases)}; 95% interval ${low ?? 0} to ${high ?? 0}%).`;
}

export function describeSpread({ spread, isLabelled }: PromptStudy): string | undefined {
  if (!spread) return undefined;
  const { prompts, lowest, highest, interval } = spread;
  const measure = isLabelled ? 'accuracy' : 'agreement';
  if (lowest === highest) return `All ${prompts} formats and wordings have the same ${measure}.`;
  return `Over ${prompts} formats and wordings, ${measure} runs from ${points(lowest)} to ${points(highest)}%: a spread of ${points(highest) - points(lowest)} points (95% interval ${points(interval[0])} to ${points(interval[1])}).`;
}

export function describeEffect(
  { group, broken, changed, unanswered }: Tried,
  { cases, right }: PromptStudy,
): string {
  if (group === 'turns')
    return changed > 0
      ? `changes ${changed} of ${plural(cases, 'answer')}`
      : 'changes no answer, though it ought to matter';
  const effect = broken > 0 ? `breaks ${broken} of ${plural(right, 'case')}` : 'breaks none';
  return unanswered > 0 ? `${effect}; no answer to ${unanswered}` : effect;
}

export function describeGain({ cases, texts, before, after, isClear }: Sturdiest): string {
  const doubt = after > before && !isClear ? ' So small a gain may be chance.' : '';
  return `On ${plural(cases, 'case')} that the search did not use, as they are and with typos, it gets ${after} of ${texts} right, against ${before} now.${doubt}`;
}

export function offerOf({ sturdiest }: PromptStudy): Sturdiest | undefined {
  return typeof sturdiest === 'object' && sturdiest.isOffered ? sturdiest : undefined;
}

export function describeNoOffer({ sturdiest, isBudgetSpent, queries }: PromptStudy): string | undefined {
  if (isBudgetSpent)
    return `The budget ran out after ${plural(queries, 'query', 'queries')}, so no other wording is offered.`;
  if (sturdiest === 'few-cases') return 'With 10 labelled cases or more, a sturdier wording is looked for.';
  if (sturdiest === 'none') return 'No wording that was tried is sturdier than this one.';
  return (
    sturdiest &&
    `The best wording of the search is not offered (${sturdiest.title}). ${describeGain(sturdiest)}`
  );
}

export function describeLeftOutCases({ leftOut }: PromptStudy): string | undefined {
  return leftOut[0] && `${plural(leftOut.length, 'case')} left out. ${leftOut[0]}`;
}

export function describeUnanswered({ count, reason }: { count: number; reason: string }): string {
  return `${plural(count, 'variant')} got no answer, which is no flip. ${reason}`;
}

/** Those that break the most come first. */
export function worstOf({ variations }: PromptStudy, ...groups: Tried['group'][]): Tried[] {
  return variations
    .filter(({ group }) => groups.includes(group))
    .toSorted((a, b) => b.broken - a.broken || a.right - b.right);
}
