import { MOVES } from '../models/labelNames';
import { NONE } from '../text/labelLists';
import {
  type Decision,
  isTaskOutput,
  type Model,
  type ModelOutput,
  refusalIn,
  saidIn,
  type Subject,
} from '../models/model';
import {
  countAsSame,
  DEFAULT_TOLERANCE,
  LOGITS_PER_TOLERANCE,
  standingsOf,
  winnerOf,
} from '../models/prediction';
import { logSumExp } from '../numbers';
import { type Goal, NO_PROGRESS, type Progress, UNSCORED_GAP } from './progress';
import { taskGoal } from './taskGoals';

export type { Goal, Progress };

const FAILED: Progress = { score: UNSCORED_GAP, margin: UNSCORED_GAP, met: true };

/** A change from `original` that matters to the model's user, or one to `target`. Undefined if there can be none. */
export function goalFor(
  model: Pick<Model, 'decision'>,
  original: ModelOutput,
  target?: string,
  subject?: Subject,
): Goal | undefined {
  if (refusalIn(original)) return undefined;
  const decision = { ...model.decision, ...(target !== undefined && { to: [target] }) };
  const goal = isTaskOutput(original)
    ? taskGoal(original, decision, subject)
    : changeFrom(original, decision);
  const mayFail = target === undefined && saidIn(original).failed === undefined;
  return (
    goal &&
    ((output, variant) => {
      if (refusalIn(output)) return NO_PROGRESS;
      const progress = goal(output, variant);
      const hasFailed = mayFail && saidIn(output).failed !== undefined;
      return hasFailed && !progress.met ? FAILED : progress;
    })
  );
}

function changeFrom(original: ModelOutput, decision: Decision): Goal | undefined {
  if (original.kind === 'tags') return toggled(original, decision);
  if (original.kind === 'number' && !decision.thresholds) return moved(original.value, decision);

  const first = winnerOf(standingsOf(original, decision));
  const isNew = (answer: string) => !countAsSame(answer, first, decision);
  const { from, to } = decision;
  if (from?.every(isNew) || (to && !to.some(isNew))) return undefined;
  const isWanted = (answer: string) =>
    isNew(answer) && (to?.some((label) => countAsSame(label, answer, decision)) ?? true);
  return chosen(isWanted, decision);
}

/** The score is the log-odds of the wanted answers, which keeps its detail where probabilities saturate. */
function chosen(isWanted: (answer: string) => boolean, decision: Decision): Goal {
  const verdicts = new Map<string, boolean>();
  const wants = (answer: string) =>
    verdicts.get(answer) ?? verdicts.set(answer, isWanted(answer)).get(answer) === true;
  return (output) => {
    const standings = standingsOf(output, decision);
    const { answers, strengths } = standings;
    const [wanted, others] = [true, false].map((side) => {
      const own = strengths.filter((_, id) => wants(answers[id] ?? '') === side);
      return own.length > 0 ? own : [Math.min(...strengths) - UNSCORED_GAP];
    }) as [number[], number[]];
    return {
      score: logSumExp(wanted) - logSumExp(others),
      margin: Math.max(...wanted) - Math.max(...others),
      met: wants(winnerOf(standings)),
    };
  };
}

/** A label comes or goes. With a direction, one of `from` goes or one of `to` comes; to `none`, all go. */
function toggled(original: ModelOutput, decision: Decision): Goal | undefined {
  const { from, to } = decision;
  const strengthOf = (output: ModelOutput) => {
    const { answers, strengths } = standingsOf(output, decision);
    const strongest = (among: number[]) => (among.length > 0 ? Math.max(...among) : -UNSCORED_GAP);
    return (label: string) =>
      label === NONE && !answers.includes(NONE)
        ? -strongest(strengths) - Number.EPSILON
        : strongest(strengths.filter((_, id) => countAsSame(answers[id] ?? '', label, decision)));
  };
  const before = strengthOf(original);
  const wasOn = (label: string) => before(label) >= 0;
  // One label of each of these lists must change.
  const lists = [from?.filter(wasOn), to?.filter((label) => !wasOn(label))].filter((list) => !!list);
  if (lists.some((list) => list.length === 0)) return undefined;

  return (output) => {
    const strength = strengthOf(output);
    // A model that gives no scores names only the labels that apply.
    const anyLabel = [...new Set([original, output].flatMap((each) => standingsOf(each).answers))];
    const changes = (lists.length > 0 ? lists : [anyLabel]).map((list) =>
      list.map((label) => ({ wasOn: wasOn(label), now: strength(label) })),
    );
    const nearest = (list: (typeof changes)[number]) =>
      list.length > 0 ? Math.max(...list.map(({ wasOn, now }) => (wasOn ? -now : now))) : -UNSCORED_GAP;
    const margin = Math.min(...changes.map(nearest));
    return {
      score: margin,
      margin,
      met: changes.every((list) => list.some(({ wasOn, now }) => now >= 0 !== wasOn)),
    };
  };
}

/** The number moves by the tolerance or more. */
function moved(first: number, { to, tolerance = DEFAULT_TOLERANCE }: Decision): Goal {
  const signs = Object.entries(MOVES).flatMap(([move, sign]) => (!to || to.includes(move) ? [sign] : []));
  return (output) => {
    const change = output.kind === 'number' ? output.value - first : 0;
    const margin = LOGITS_PER_TOLERANCE * (Math.max(...signs.map((sign) => sign * change)) / tolerance - 1);
    return { score: margin, margin, met: margin >= 0 };
  };
}
