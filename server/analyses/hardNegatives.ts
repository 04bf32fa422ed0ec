import { append } from '../collections';
import { badInput, defined } from '../errors';
import type { LabelledSubject } from '../models/distinctRows';
import { findLabel, listed } from '../models/labelNames';
import type { Scheduling } from '../models/model';
import type { Corpus } from './corpus/corpus';
import { type Neighbour, neighbourOf } from './corpus/neighbours';
import type { Entry } from './corpus/rowIndex';

export const DEFAULT_NEGATIVES = 5;

export interface NegativeOptions extends Scheduling {
  count?: number;
  /** What the subjects' labels stand for, where the corpus names them otherwise. */
  labels?: Record<string, string>;
}

/** For each subject, the nearest rows of `corpus` that have another label. One with none of its labels counts as having its nearest row's. */
export async function hardNegatives(
  corpus: Corpus,
  subjects: readonly LabelledSubject[],
  { count = DEFAULT_NEGATIVES, labels, ...scheduling }: NegativeOptions = {},
): Promise<Neighbour[][]> {
  const { index } = await labelledIndex(corpus, scheduling);
  const vectors = await corpus.vectorsOf(subjects, scheduling);
  const given = subjects.map((subject) =>
    corpus.labelFor((corpus.find(subject) ?? subject).label ?? '', labels),
  );
  const unlabelled = [...given.keys()].filter((place) => given[place] === undefined);
  const vectorsAt = (places: number[]) => places.map((place) => defined(vectors[place]));
  const guesses = await index.nearest(vectorsAt(unlabelled), 1, { ...scheduling, keep: differsFrom() });
  unlabelled.forEach((place, at) => (given[place] = guesses[at]?.[0]?.item.label));

  const byLabel = new Map<string | undefined, number[]>();
  given.forEach((label, place) => {
    append(byLabel, label, place);
  });
  const negatives: Neighbour[][] = [];
  for (const [label, places] of byLabel) {
    const keep = differsFrom(label);
    const found = await index.nearest(vectorsAt(places), count, { ...scheduling, keep });
    places.forEach(
      (place, at) => (negatives[place] = defined(found[at]).map((near) => neighbourOf(corpus, near))),
    );
  }
  return negatives;
}

/** The rows of other labels that come nearest to any row of this one, each with that row. */
export async function hardNegativesOfLabel(
  corpus: Corpus,
  name: string,
  { count = DEFAULT_NEGATIVES, ...scheduling }: NegativeOptions = {},
): Promise<(Neighbour & { nearestTo: string })[]> {
  const { index, labels } = await labelledIndex(corpus, scheduling);
  const label = findLabel(labels, name);
  if (label === undefined)
    throw badInput(`${corpus.rows.name} has no label "${name}". It has ${listed(labels)}.`);
  const members = [...index.entries.values()].filter((entry) => entry.label === label);
  const vectors = members.map(({ vector }) => vector);
  const pairs = (await index.nearest(vectors, count, { ...scheduling, keep: differsFrom(label) }))
    .flatMap((found, place) => found.map((near) => ({ ...near, nearestTo: defined(members[place]).text })))
    .sort((a, b) => b.similarity - a.similarity);
  const seen = new Set<Entry>();
  return pairs
    .filter(({ item }) => !seen.has(item) && seen.add(item))
    .slice(0, count)
    .map((pair) => ({ ...neighbourOf(corpus, pair), nearestTo: pair.nearestTo }));
}

export function hasNegatives(corpus: Corpus): boolean {
  return corpus.labels.length > 1 && !corpus.hasLabelLists;
}

async function labelledIndex(corpus: Corpus, scheduling: Scheduling) {
  if (!hasNegatives(corpus))
    throw badInput(
      `Hard negatives need one label a row, and two or more in all. Check the label column of ${corpus.rows.name}.`,
    );
  return { index: await corpus.index(scheduling), labels: corpus.labels };
}

function differsFrom(label?: string): (entry: Entry) => boolean {
  // A few rows may have several.
  const own = label?.split(', ') ?? [];
  return ({ label: other }) =>
    other !== undefined &&
    !(other.includes(', ') ? other.split(', ').some((part) => own.includes(part)) : own.includes(other));
}
