// Two runs of a command, side by side, from the JSON lines that it wrote.
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import { spellsSame } from '../../models/labelNames';
import { checksSchema } from '../caseSchema';
import { type Comparison, mostChanged } from './comparing';
import { figuresOf, labelsAmong, type Measures } from './figures';
import { readLines } from './lineFile';
import { contentKey, distinct } from './suite';

const REMEDY = 'Give what attack, predict, typos or check wrote with --json --out.';

const lineSchema = z.object({
  text: z.string(),
  label: z.nullable(z.string()),
  fields: z.optional(z.record(z.string(), z.string())),
  values: z.optional(z.record(z.string(), z.unknown())),
  checks: z.optional(checksSchema),
  entities: z.optional(z.array(z.object({ start: z.int(), end: z.int(), type: z.string() }))),
  model: z.optional(z.string()),
  prediction: z.optional(z.string()),
  value: z.optional(z.number()),
  task: z.optional(z.enum(['text', 'answer', 'entities'])),
  correct: z.optional(z.nullable(z.boolean())),
  outcome: z.optional(z.string()),
  flipRate: z.optional(z.nullable(z.number().check(z.gte(0), z.lte(1)))),
  words: z.optional(z.array(z.unknown())),
  findings: z.optional(z.array(z.unknown())),
  refusal: z.optional(z.unknown()),
});

type Result = z.infer<typeof lineSchema>;

interface Command {
  name: string;
  /** The key that only its lines have. */
  mark: string;
  measuresOf(result: Result): Measures;
}

const COMMANDS: Command[] = [
  {
    name: 'attack',
    mark: 'variants',
    // A spent budget says nothing of whether the row holds, and a refusal is no right answer.
    measuresOf: ({ outcome, refusal, label, checks, entities }) => ({
      clean:
        (label ?? checks ?? entities) === undefined ? undefined : Number(outcome !== 'wrong' && !refusal),
      held: refusal
        ? 0
        : outcome === 'budget' || outcome === 'skipped'
          ? undefined
          : Number(outcome === 'held'),
    }),
  },
  {
    name: 'typos',
    mark: 'flipRate',
    measuresOf: ({ flipRate, words = [] }) => ({ flipRate: words.length > 0 ? (flipRate ?? 0) : undefined }),
  },
  {
    name: 'check',
    mark: 'findings',
    measuresOf: ({ findings = [] }) => ({ flagged: Number(findings.length > 0) }),
  },
  {
    name: 'predict',
    mark: 'correct',
    measuresOf: ({ correct }) => ({ clean: typeof correct === 'boolean' ? Number(correct) : undefined }),
  },
];

export interface RunComparison extends Comparison {
  command: string;
  models: [before?: string, after?: string];
  /** How many different rows are in both runs, and in one alone. */
  rows: { both: number; onlyBefore: number; onlyAfter: number };
}

/** Rows are matched by their content, wherever they stand. */
export function compareRuns(beforeFile: string, afterFile: string): RunComparison {
  const before = readRun(beforeFile);
  const after = readRun(afterFile);
  const { command } = before;
  if (after.command !== command)
    throw badInput(
      `${beforeFile} is from "${command.name}" and ${afterFile} from "${after.command.name}". Compare two runs of one command.`,
    );
  const later = new Map(after.results.map((result) => [contentKey(result), result]));
  const [first] = before.results;
  const labelsOf = labelsAmong(
    before.results,
    first?.task ?? (first?.value === undefined ? 'single-label' : 'regression'),
  );
  const pairs = before.results.flatMap((old) => {
    const own = later.get(contentKey(old));
    if (!own) return [];
    const row = {
      text: old.text,
      label: old.label,
      before: command.measuresOf(old),
      after: command.measuresOf(own),
    };
    return { row: { ...row, answers: changeOfAnswer(old, own) }, labels: labelsOf(old) };
  });
  if (pairs.length === 0)
    throw badInput(
      `${beforeFile} and ${afterFile} have no row in common. Compare two runs on the same rows.`,
    );
  return {
    command: command.name,
    models: [first?.model, after.results[0]?.model],
    rows: {
      both: pairs.length,
      onlyBefore: before.results.length - pairs.length,
      onlyAfter: later.size - pairs.length,
    },
    figures: figuresOf(
      pairs.map(({ row, labels }) => ({ ...row, labels })),
      Object.keys(pairs[0]?.row.before ?? {}),
    ),
    changed: mostChanged(pairs.map(({ row }) => row)),
  };
}

/** Two models may have two names for an answer, so those that are both right count as one. */
function changeOfAnswer(before: Result, after: Result): [string, string] | undefined {
  const isRight = ({ correct, outcome, label }: Result) =>
    correct ?? (label !== null && outcome !== undefined && outcome !== 'wrong');
  const [old = '', own = ''] = [before.prediction, after.prediction];
  return spellsSame(old, own) || (isRight(before) && isRight(after)) ? undefined : [old, own];
}

function readRun(file: string) {
  // Lines about a whole run, such as those on a prompt, have no row.
  const lines = readLines(file, REMEDY)
    .map((line) => ({ line, keys: line.as(z.record(z.string(), z.unknown())) }))
    .filter(({ keys }) => 'row' in keys && 'text' in keys);
  const commands = new Set(lines.map(({ keys }) => COMMANDS.find(({ mark }) => mark in keys)));
  const [command] = commands;
  if (!command || commands.size > 1) throw badInput(`${file} is not one run's results. ${REMEDY}`);
  return { command, results: distinct(lines.map(({ line }) => ({ ...line.as(lineSchema), field: '' }))) };
}
