import { badInput, defined } from '../errors';
import { labelIndex, type Model, type Prediction, predictionOf, type Scheduling } from '../models/model';
import type { Span } from '../text/spans';
import { drive, type Flip, type Run } from './driver';
import { targeted, untargeted } from './goals';
import { recipeNamed } from './recipes';
import { searchSpace, type Subject } from './space';

/** Everything but the model and the text that a result depends on. */
export interface AttackSettings {
  recipe?: string;
  maxEdits?: number;
  /** The most queries to make, the first prediction included. */
  budget?: number;
  /** The label to flip to. By default any other will do. */
  target?: string;
  /** How many variants to look for. */
  variants?: number;
  seed?: number;
}

export interface AttackOptions extends AttackSettings, Scheduling, Pick<Run, 'onFlips'> {
  /** The model label that is right for this text. Without it, the model's own answer is the one to flip. */
  expected?: string;
}

export interface AttackResult extends Prediction {
  /** `wrong`: it is already. `skipped`: it has no word to edit, or already gets the target label. */
  outcome: 'flipped' | 'held' | 'budget' | 'wrong' | 'skipped';
  queries: number;
  /** Best first: fewest edits, then the most decided flip. */
  variants: Flip[];
  /** The words past the model's input limit, which were not attacked. */
  unread?: Span;
}

export async function attack(
  model: Model,
  subject: Subject,
  options: AttackOptions = {},
): Promise<AttackResult> {
  const { seed = 0, budget = Infinity, variants: wanted = 1, expected, priority, signal, onFlips } = options;
  const recipe = recipeNamed(options.recipe ?? 'default');
  const maxEdits = options.maxEdits ?? recipe.maxEdits;
  for (const [name, value] of Object.entries({ budget, variants: wanted, maxEdits })) {
    if (!(value >= 1)) throw badInput(`${name} must be 1 or more, not ${value}.`);
  }
  const target = options.target === undefined ? undefined : labelIndex(model, options.target);

  const { text } = subject;
  const [[first], read] = await Promise.all([
    model.predict([text], { priority, signal }),
    model.readSpan(text),
  ]);
  const output = defined(first);
  const original = predictionOf(model, output);
  const unread = unreadSpan(text, read);
  const result = (outcome: AttackResult['outcome'], queries = 1, variants: Flip[] = []): AttackResult => ({
    ...original,
    outcome,
    queries,
    variants,
    ...(unread && { unread }),
  });

  const predicted = model.labels.indexOf(original.prediction);
  if (expected !== undefined && labelIndex(model, expected) !== predicted) return result('wrong');
  const space = searchSpace(subject, recipe, { read, maxEdits, seed });
  if (target === predicted || space.words.length === 0) return result('skipped');

  const goal = target === undefined ? untargeted(predicted) : targeted(target);
  const { search, shrinks } = recipe;
  const run = {
    model,
    text,
    output,
    goal,
    search,
    space,
    shrinks,
    wanted,
    budget,
    priority,
    signal,
    onFlips,
  };
  const { flips, queries, isBudgetSpent } = await drive(run);
  return result(flips.length > 0 ? 'flipped' : isBudgetSpent ? 'budget' : 'held', queries, flips);
}

export function unreadSpan(text: string, read: Span): Span | undefined {
  if (read.start > 0) return { start: 0, end: read.start };
  return read.end < text.length ? { start: read.end, end: text.length } : undefined;
}
