// The goals that a recipe can have besides a flip.
import { refusalIn } from '../models/model';
import { predictionOf } from '../models/prediction';
import { logOddsOf, sigmoid, sum } from '../numbers';
import type { Edit } from '../text/edits';
import { compoundsOf } from '../text/words';
import type { Aim } from './parts';
import { NO_PROGRESS, type Progress } from './progress';

const wordsIn = (text: string) => compoundsOf(text).length;

function changeIn({ met, change }: Progress): Progress['change'] {
  return { ...change, ...(!met && { isFlip: false }) };
}

export const flip: Aim = { takesTarget: true, goalOf: (flipping) => flipping };

/** The probability of the model's answer falls below `bar`, whether or not the answer changes. */
export function probabilityBelow(bar: number): Aim {
  return {
    needs: ['probabilities'],
    goalOf(flipping, { output: first, decision }) {
      const { prediction, scores } = predictionOf({ decision }, first);
      if (!((scores[prediction] ?? 0) >= bar)) return undefined;
      return (output, variant) => {
        if (output.kind !== 'scores') return NO_PROGRESS;
        const logProbability = output.logProbabilities[output.labels.indexOf(prediction)];
        const score = -logOddsOf(logProbability ?? Math.log(Number.EPSILON));
        const margin = score + logOddsOf(Math.log(bar));
        return { score, margin, met: margin > 0, change: changeIn(flipping(output, variant)) };
      };
    },
  };
}

/** As far from the model's answer as the search can get, past a flip or short of one. */
export const worstScore: Aim = {
  needs: ['scores', 'steady'],
  isOpenEnded: true,
  takesTarget: true,
  goalOf: (flipping) => (output, variant) => {
    const progress = flipping(output, variant);
    return { ...NO_PROGRESS, score: progress.score, change: changeIn(progress) };
  },
};

/** The fewest words, down to `least`, that get the same answer. Of two as short, the surer one. */
export function fewestWords(least: number): Aim {
  return {
    needs: ['no-writer', 'steady'],
    isOpenEnded: true,
    givesScores: true,
    outcome: 'reduced',
    // Any change of answer spoils a reduction, and not only those that count as flips.
    decide: (decision) => ({ ...decision, from: undefined, to: undefined }),
    goalOf(flipping, { text }) {
      const before = wordsIn(text);
      const droppedBy = ({ start, end, replacement }: Edit) =>
        wordsIn(text.slice(start, end)) - wordsIn(replacement);
      return (output, variant) => {
        const { score, margin, met } = flipping(output, variant);
        const words = before - sum(variant?.edits.map(droppedBy) ?? []);
        if (refusalIn(output) || words < least) return NO_PROGRESS;
        return {
          // Nothing that keeps every word is a reduction.
          score:
            met || (variant && words >= before) ? NO_PROGRESS.score : before - words + sigmoid(-score) / 2,
          // So an answer near the boundary, on either side, is rescored at full precision.
          margin: -Math.abs(margin),
          met: false,
          change: { isFlip: false },
        };
      };
    },
  };
}

/** For a model that writes. The goal that the user has set for the model comes first. */
export function textGoal(goal: string): Aim {
  return { needs: ['writer'], decide: (decision) => ({ ...decision, goal: decision.goal ?? goal }) };
}
