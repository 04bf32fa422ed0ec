import { findLabel, findLabelOrIndex, splitLabels } from '../models/labelNames';
import { joinLabels, NONE } from '../text/labelLists';
import type { Model } from '../models/model';

/** More numbers than this outside the model's range mean that the file counts in another way. */
const STRAY_SHARE = 0.02;

export interface LabelMatch {
  /** The model's label for each of the file's that has one. */
  toModel: Map<string, string>;
  /** The file's labels that have none. */
  unknown: string[];
  /** Whether any was matched on its own by a mere number, which says nothing of what it means. */
  isGuessed: boolean;
}

type Labelled = Pick<Model, 'name' | 'labels' | 'labelSet' | 'task'>;

/** Matches a file's labels to the model's: by the user's map, else by name in any case, else as indexes. */
export function matchLabels(
  fileLabels: readonly string[],
  model: Labelled,
  userMap: Record<string, string> = {},
): LabelMatch {
  const partsOf = (label: string) => (model.task === 'multi-label' ? splitLabels(label) : [label]);
  const given = fileLabels.flatMap(partsOf);
  const mapped = (label: string) => {
    const key = findLabel(Object.keys(userMap), label);
    return key === undefined ? undefined : userMap[key];
  };
  const byName = (label: string) => {
    const name = mapped(label);
    if (model.task === 'regression') return numberOrBand(name ?? label, model);
    // The map may have been written for another model.
    return name === undefined ? findLabel(model.labels, label) : (findLabelOrIndex(model, name) ?? null);
  };

  const numbered = given.filter((label) => /^\d+(\.0+)?$/.test(label));
  const isSigned = given.some((label) => Number(label) < 0);
  const isPlainIndex = (label: string) =>
    [undefined, model.labels[Number(label)]].includes(byName(label) as string);
  const areIndexes =
    !isSigned &&
    [...new Set(numbered)].every(isPlainIndex) &&
    fitsAsIndexes(numbered.map(Number), model.labels.length);
  const indexes = new Set(areIndexes ? numbered : []);

  const match: LabelMatch = { toModel: new Map(), unknown: [], isGuessed: false };
  for (const label of new Set(fileLabels)) {
    const parts = partsOf(label);
    const found = parts.flatMap(
      (part) => byName(part) ?? (indexes.has(part) ? (model.labels[Number(part)] ?? []) : []),
    );
    if (found.length < parts.length) match.unknown.push(label);
    else match.toModel.set(label, joinLabels(found));
    const isNameless = (part: string) => /^(label_)?-?[\d.]+$/i.test(part) && mapped(part) === undefined;
    match.isGuessed ||= found.length === parts.length && parts.some(isNameless);
  }
  return match;
}

function numberOrBand(label: string, { labels }: Labelled): string | undefined {
  return Number.isFinite(Number(label))
    ? label
    : findLabel(labels.length > 0 ? [...labels, NONE] : [], label);
}

/** One to five stars are not indexes, though 1 is in range. One slip among zeros and ones spoils only its row. */
function fitsAsIndexes(numbers: number[], labelCount: number): boolean {
  const strays = numbers.filter((number) => number >= labelCount).length;
  return (
    strays === 0 ||
    (numbers.includes(0) && strays <= Math.max(numbers.length >= 10 ? 1 : 0, numbers.length * STRAY_SHARE))
  );
}
