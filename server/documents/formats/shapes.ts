import { append } from '../../collections';
import type { Layout, Value } from '../records';
import { isObject, listAt, type Path, scalarOf, valueAt } from './tree';

/** A column that is not simply a key of the row. One without a path is derived, and written nowhere. */
export interface Field {
  value: Value;
  path?: Path;
}

export type Fields = Record<string, Field>;

/** A row of JSON or YAML. */
export interface Row {
  path: Path;
  value: unknown;
  /** What it takes from around it, such as a paragraph's context. */
  outer?: Fields;
}

/** A well-known way to lay out a row. */
export interface Shape {
  format?: string;
  fieldsOf?: (row: Row) => Fields;
  answersOf?: (row: Row) => string[];
  /** Keys that would only mislead as columns. */
  hidden?: RegExp;
  defaults?: Layout['defaults'];
  /** A column whose characters another one counts. */
  counted?: string;
}

const has = ({ value }: Row, key: string) => valueAt(value, key) !== undefined;

export function shapeOf(rows: Row[]): Shape {
  if (rows.some((row) => turnsOf(row).some(isUser))) return CHAT;
  if (rows.some(isQuestion)) return SQUAD;
  if (rows.some((row) => isObject(valueAt(row.value, 'data')) && ANNOTATIONS.some((key) => has(row, key))))
    return labelStudio(rows);
  return rows.some((row) => has(row, 'annotation_id') && has(row, 'annotator')) ? LABEL_STUDIO_MIN : {};
}

const CHAT: Shape = {
  format: 'chat',
  defaults: { textColumn: 'user', labelColumn: 'assistant' },
  hidden: /^(?:messages|conversations?|\d+)\./,
  fieldsOf(row) {
    const turns = turnsOf(row);
    const last = turns.findLastIndex(isUser);
    const reply = turns
      .slice(last + 1)
      .find(({ role, texts }) => /^(?:assistant|gpt|model|bot)$/i.test(role) && texts.length > 0);
    return {
      user: turns[last]?.texts.at(-1) ?? { value: undefined },
      assistant: { value: reply?.texts.map(({ value }) => value).join('') },
    };
  },
};

function isUser({ role }: { role: string }): boolean {
  return /^(?:user|human)$/i.test(role);
}

/** OpenAI's `messages`, ShareGPT's `conversations`, or a bare list of turns. */
function turnsOf({ path, value }: Row) {
  const key = ['messages', 'conversations', 'conversation']
    .filter((name) => listAt(value, name).length)
    .slice(0, 1);
  return listAt(value, ...key).map((turn, index) => {
    const content = valueAt(turn, 'content') === undefined ? 'value' : 'content';
    const places = [[content], ...listAt(turn, content).map((_, part) => [content, String(part), 'text'])];
    return {
      role: scalarOf(valueAt(turn, 'role') ?? valueAt(turn, 'from')) ?? '',
      texts: places
        .map((place) => ({
          value: scalarOf(valueAt(turn, ...place)),
          path: [...path, ...key, String(index), ...place],
        }))
        .filter(({ value: text }) => text),
    };
  });
}

function isQuestion(row: Row): boolean {
  const hasContext = row.outer?.context !== undefined || (has(row, 'context') && has(row, 'answers'));
  return hasContext && typeof valueAt(row.value, 'question') === 'string';
}

const SQUAD: Shape = {
  format: 'SQuAD',
  defaults: { textColumn: 'question', labelColumn: 'answer', pair: ['question', 'context'] },
  hidden: /^(?:plausible_)?answers\b/,
  counted: 'context',
  answersOf,
  fieldsOf: (row) => ({ answer: { value: answersOf(row)[0] } }),
};

/** The original is a list of answers, and Hugging Face's an object of lists. */
function answersOf({ value }: Row): string[] {
  const answers = [...listAt(value, 'answers'), ...listAt(value, 'answers', 'text')];
  return [...new Set(answers.flatMap((answer) => scalarOf(valueAt(answer, 'text') ?? answer) || []))];
}

const ANNOTATIONS = ['annotations', 'completions'];

function labelStudio(rows: Row[]): Shape {
  const shape = { format: 'Label Studio', hidden: /^(?!data\.)/, fieldsOf: annotatedFields };
  const controls = rows.map((row) => Object.keys(annotatedFields(row)));
  const [labelColumn] = controls.flat();
  if (!labelColumn || controls.some(({ length }) => length > 1)) return shape;
  // A lone control is the label, even if it was renamed part of the way through.
  const fieldsOf = (row: Row) => {
    const fields = annotatedFields(row);
    return { [labelColumn]: Object.values(fields)[0] ?? { value: undefined }, ...fields };
  };
  return { ...shape, fieldsOf, defaults: { labelColumn } };
}

/** A column for each control: its ground truth, else what most annotators chose. A tie is no label. */
function annotatedFields({ value }: Row): Fields {
  const isSet = (annotation: unknown, flag: string) => scalarOf(valueAt(annotation, flag)) === 'true';
  const kept = ANNOTATIONS.flatMap((key) => listAt(value, key)).filter(
    (annotation) => !isSet(annotation, 'was_cancelled') && !isSet(annotation, 'skipped'),
  );
  const truths = kept.filter((annotation) => isSet(annotation, 'ground_truth'));
  const votes = new Map<string, string[][]>();
  for (const result of (truths.length > 0 ? truths : kept).flatMap((annotation) =>
    listAt(annotation, 'result'),
  )) {
    const chosen = chosenIn(valueAt(result, 'value'));
    if (chosen) append(votes, scalarOf(valueAt(result, 'from_name')) ?? 'label', chosen);
  }
  return Object.fromEntries([...votes].map(([control, cast]) => [control, { value: majorityOf(cast) }]));
}

function chosenIn(result: unknown): string[] | undefined {
  const chosen = ['choices', 'taxonomy', 'rating'].map((key) => valueAt(result, key)).find(Boolean);
  // A taxonomy gives the path to each choice.
  return chosen ? [chosen].flat().map((choice) => [choice].flat().map(scalarOf).join('/')) : undefined;
}

function majorityOf(votes: string[][]): string[] | undefined {
  const alike = new Map<string, string[][]>();
  for (const vote of votes) append(alike, vote.toSorted().join(), vote);
  const [most, next] = [...alike.values()].sort((a, b) => b.length - a.length);
  return most?.length === next?.length ? undefined : most?.[0];
}

/** JSON-MIN writes one choice as a string, and several as `{"choices": […]}`. */
const LABEL_STUDIO_MIN: Shape = {
  format: 'Label Studio',
  hidden: /\.choices$/,
  fieldsOf: ({ value }) =>
    Object.fromEntries(
      Object.entries(isObject(value) ? value : {}).flatMap(([key, result]) => {
        const chosen = chosenIn(result) ?? chosenIn(valueAt(result, '0'));
        return chosen ? [[key, { value: chosen }]] : [];
      }),
    ),
};
