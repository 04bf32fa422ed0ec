import { findLabel, findLabelOrIndex, type Model } from '../models/model';

/** How data sets mark a row that has no label. */
const UNLABELLED = '-1';
/** Any more, beside other numbers, and it is a label: -1, 0 and 1 for a sentiment. */
const UNLABELLED_SHARE = 0.1;
/** More numbers than this outside the model's range mean that the file counts in another way. */
const STRAY_SHARE = 0.02;
const MAX_LABELS_NAMED = 6;

export interface LabelMap {
  /** The model's label for each of the file's that has one. */
  toModel: Map<string, string>;
  /** What to tell the user if some have none. */
  notice?: string;
}

/** Matches a file's labels to the model's: by the user's map, else by name in any case, else as indexes. */
export function mapLabels(
  fileLabels: readonly (string | null)[],
  model: Pick<Model, 'name' | 'labels'>,
  userMap: Record<string, string> = {},
): LabelMap {
  const given = fileLabels.filter((label) => label !== null);
  const byName = (label: string) => {
    const mapped = Object.values(userMap)[findLabel({ labels: Object.keys(userMap) }, label) ?? -1];
    // The map may have been written for another model.
    return mapped === undefined ? findLabel(model, label) : (findLabelOrIndex(model, mapped) ?? -1);
  };

  const numbered = given.filter((label) => /^\d+(\.0+)?$/.test(label));
  const marked = given.filter((label) => label === UNLABELLED).length;
  const isSigned = numbered.length > 0 && marked > given.length * UNLABELLED_SHARE;
  const areIndexes =
    !isSigned &&
    [...new Set(numbered)].every((label) => (byName(label) ?? Number(label)) === Number(label)) &&
    fitsAsIndexes(numbered.map(Number), model.labels.length);
  const indexes = new Set(areIndexes ? numbered : []);

  const toModel = new Map<string, string>();
  const unknown: string[] = [];
  for (const label of new Set(given)) {
    const modelLabel = model.labels[byName(label) ?? (indexes.has(label) ? Number(label) : -1)];
    if (modelLabel !== undefined) toModel.set(label, modelLabel);
    else if (isSigned || label !== UNLABELLED) unknown.push(`"${label}"`);
  }
  if (unknown.length === 0) return { toModel };
  const notice = `${model.name} answers ${listed(model.labels)}, so rows labelled ${listed(unknown)} are treated as unlabelled. Map them with "labels" in flipword.json, or choose another model.`;
  return { toModel, notice };
}

/** One to five stars are not indexes, though 1 is in range. One slip among zeros and ones spoils only its row. */
function fitsAsIndexes(numbers: number[], labelCount: number): boolean {
  const strays = numbers.filter((number) => number >= labelCount).length;
  return (
    strays === 0 ||
    (numbers.includes(0) && strays <= Math.max(numbers.length >= 10 ? 1 : 0, numbers.length * STRAY_SHARE))
  );
}

function listed(labels: readonly string[]): string {
  const more = labels.length - MAX_LABELS_NAMED;
  return labels.slice(0, MAX_LABELS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
