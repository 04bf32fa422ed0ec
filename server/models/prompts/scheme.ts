import { optionListsIn } from '../../text/optionLists';
import { findLabel } from '../labelNames';
import { asLabel, labelIn } from './replies';

/** More different answers than this are free text, however short. */
const MAX_LABELS = 200;
/** A longer reply may name an option of the prompt in passing. */
const MAX_CHOOSING_WORDS = 40;
const WRITING_TASK = /^\W*(?:please )?(?:translate|summari[sz]e)\b/i;

/** What a prompt's replies are read as: one of `labels`, any few words, what its checks say, or text. */
export type Scheme = { kind: 'labels' | 'words' | 'checks' | 'text'; labels: string[] };

export interface Evidence {
  /** Those that the user listed. */
  given?: string[];
  /** The label of each case that has one. */
  expected: string[];
  /** Whether any case has checks, and whether one has nothing else. */
  hasChecks: boolean;
  hasOnlyChecks: boolean;
  /** Whether the user has set a goal for free text. */
  hasGoal?: boolean;
  template: string;
  /** To the first few cases. */
  replies: string[];
}

export function schemeOf({
  given,
  expected,
  hasChecks,
  hasOnlyChecks,
  hasGoal,
  template,
  replies,
}: Evidence): Scheme {
  if (given) return { kind: 'labels', labels: given };
  // Short translations look like labels.
  if (hasGoal || (!hasChecks && WRITING_TASK.test(template))) return { kind: 'text', labels: [] };
  const all = [...new Set(expected)];
  const own = all.length <= MAX_LABELS && all.every(asLabel) ? distinct(all) : [];
  const offered = optionListsIn(template).map((list) =>
    list.map(({ start, end }) => template.slice(start, end)),
  );
  const countRead = (labels: string[]) => replies.filter((reply) => labelIn(reply, labels)).length;

  const known = distinct([
    ...own,
    ...offered.filter((list) => list.some((label) => findLabel(own, label))).flat(),
  ]);
  if (!hasOnlyChecks && known.length > 1 && countRead(known) > 0) return { kind: 'labels', labels: known };
  if (hasChecks) return { kind: 'checks', labels: [] };
  const areBrief =
    replies.length > 0 && replies.every((reply) => reply.split(/\s+/).length <= MAX_CHOOSING_WORDS);
  const chosen = offered.find((list) => areBrief && countRead(list) === replies.length);
  if (chosen) return { kind: 'labels', labels: distinct(chosen) };
  const words = replies.flatMap((reply) => asLabel(reply) ?? []);
  if (words.length === replies.length && (own.length > 0 || all.length === 0))
    return { kind: 'words', labels: distinct(words) };
  // The cases plainly have labels, so each reply that names none should say so.
  return own.length > 1 && own.length < expected.length
    ? { kind: 'labels', labels: known }
    : { kind: 'text', labels: [] };
}

function distinct(labels: string[]): string[] {
  return labels.filter((label, index) => !findLabel(labels.slice(0, index), label));
}
