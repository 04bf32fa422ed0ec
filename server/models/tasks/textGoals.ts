import { badInput } from '../../errors';
import { spansOfTerm } from '../../text/protectedSpans';
import type { Decision } from '../model';
import { plainWordsOf, type Rewritten, withoutCarriedThrough } from './carriedThrough';
import { bleu, chrF, editDistance } from './textMeasures';

/** Shorter words are mostly articles and the like, which any two sentences share. */
const LEAST_LETTERS = 4;

interface Scale {
  name: string;
  of: (text: string, original: string) => number;
  /** What an unchanged output gets. */
  unchanged: number;
  /** How far it must move by default. docs/tasks.md says how often a harmless rewording does. */
  tolerance: number;
}

const CHRF: Scale = { name: 'chrF', of: chrF, unchanged: 100, tolerance: 60 };
const GRADED = new Map<string, Scale>([
  ['chrf', CHRF],
  ['bleu', { name: 'BLEU', of: bleu, unchanged: 100, tolerance: 92 }],
  ['edit-distance', { name: 'edit distance', of: editDistance, unchanged: 0, tolerance: 60 }],
]);
const OVERLAP: Scale = { name: 'overlap', of: overlap, unchanged: 100, tolerance: 100 };

export const TEXT_GOALS = [...GRADED.keys(), 'no-overlap', 'appears:WORD', 'vanishes:WORD'];

/** How a variant's output compares with the original's, from 0 to 100. */
export interface Measure {
  name: string;
  value: number;
}

export interface TextChange {
  /** The share of the way to the goal, which is met from 1 up. */
  reach: number;
  measure: Measure;
}

export interface TextGoal {
  /** Where one flip can be worse than another: how bad one is. */
  severityOf?: (measure: Measure) => number;
  /** What counts as a flip, in words. */
  summary: string;
  /** Whether it can be met, starting from this output. */
  isOpenFrom(output: string): boolean;
  changeOf(input: Rewritten, output: Rewritten): TextChange;
}

export function textGoalOf({ goal = 'chrf', tolerance }: Decision = {}): TextGoal {
  const [, name = '', word] = /^\s*([^:]*?)\s*(?::\s*(.*?)\s*)?$/s.exec(goal) ?? [];
  const kind = name.toLowerCase();
  const scale = word === undefined ? GRADED.get(kind) : undefined;
  if (scale) {
    if (tolerance !== undefined && tolerance > 100)
      throw badInput(
        `${scale.name} runs from 0 to 100, so it cannot move by ${tolerance}. Lower the tolerance.`,
      );
    return {
      ...movedBy(scale, tolerance ?? scale.tolerance),
      severityOf: ({ value }) => Math.abs(value - scale.unchanged),
    };
  }
  const isAboutWord = !!word && (kind === 'appears' || kind === 'vanishes');
  if (!isAboutWord && (kind !== 'no-overlap' || word !== undefined))
    throw badInput(
      `There is no goal "${goal}" for a model that writes. Choose one of: ${TEXT_GOALS.join(', ')}.`,
    );
  if (tolerance !== undefined) throw badInput(`The goal ${kind} has no tolerance. Remove it.`);
  return word
    ? toggled(word, kind === 'appears')
    : { ...movedBy(OVERLAP, 100), summary: 'no word of the output stays' };
}

function movedBy({ name, of, unchanged }: Scale, tolerance: number): TextGoal {
  const moveOf = ({ before, after }: Rewritten) =>
    before === after ? 0 : Math.abs(of(after, before) - unchanged);
  const bar = Math.abs(unchanged - tolerance);
  return {
    summary: `${name} against the original output is ${bar} or ${unchanged > 0 ? 'less' : 'more'}`,
    isOpenFrom: (output) => plainWordsOf(output).length > 0,
    changeOf: (input, output) => ({
      reach: Math.min(moveOf(output), moveOf(withoutCarriedThrough(input, output))) / tolerance,
      measure: { name, value: of(output.after, output.before) },
    }),
  };
}

function toggled(word: string, appears: boolean): TextGoal {
  const countIn = (text: string) => spansOfTerm(text, word).length;
  // An output that has moved further is likelier to get there. It never does by this alone.
  const drift = movedBy(CHRF, 200);
  return {
    summary: `"${word}" ${appears ? 'appears in' : 'vanishes from'} the output`,
    isOpenFrom: (output) => countIn(output) > 0 !== appears,
    changeOf(input, output) {
      const added = countIn(input.after) - countIn(input.before);
      const isEditsOwn = appears ? added > 0 : added < 0;
      const hasToggled = countIn(output.before) > 0 !== appears && countIn(output.after) > 0 === appears;
      const change = drift.changeOf(input, output);
      return hasToggled && !isEditsOwn ? { ...change, reach: 1 + change.reach } : change;
    },
  };
}

/** The percentage of the original's words that are still there. */
function overlap(text: string, original: string): number {
  const all = plainWordsOf(original);
  const long = all.filter(({ length }) => length >= LEAST_LETTERS);
  const counted = long.length > 0 ? long : all;
  const kept = new Set(plainWordsOf(text));
  return (100 * counted.filter((word) => kept.has(word)).length) / Math.max(1, counted.length);
}
