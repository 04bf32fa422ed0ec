// Compares answers as SQuAD's evaluation script does.
import { peak } from '../../numbers';
import { sharedCount } from './textMeasures';

/** An answer with this token F1 is the same one, give or take a word at its edge. */
const SAME_FROM = 50;

function tokensOf(answer: string): string[] {
  return answer
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, '')
    .replace(/(?<![\p{L}\p{N}])(?:an?|the)(?![\p{L}\p{N}])/gu, ' ')
    .split(/\s+/)
    .filter(Boolean);
}

/** The token F1 against the nearest of `others`, from 0 to 100. */
export function answerF1(answer: string, others: readonly string[]): number {
  const own = tokensOf(answer);
  return peak(
    others.map(tokensOf).map((other) => {
      const total = own.length + other.length;
      return total === 0 ? 100 : (200 * sharedCount(own, other)) / total;
    }),
  );
}

export function isOneOf(answer: string, others: readonly string[]): boolean {
  return answerF1(answer, others) >= SAME_FROM;
}

/** Whether all the words of one are in the other, as in "Lincoln" and "President Abraham Lincoln of Illinois". */
export function isPartOrWhole(answer: string, other: string): boolean {
  const [own, its] = [tokensOf(answer), tokensOf(other)];
  return sharedCount(own, its) === Math.min(own.length, its.length);
}
