import { defined } from '../../errors';
import { type LabelledSubject, textKey, wholeInput } from '../../models/distinctRows';
import type { Scheduling } from '../../models/model';
import { termsOf } from '../../text/words';
import type { Corpus } from '../corpus/corpus';
import type { Surroundings } from '../corpus/rowIndex';
import { labelCheck, NO_ROWS, oodCheck } from './againstReference';
import { conflictOf, duplicateOf, leakOf } from './copies';
import { unscored } from './flag';
import { FALSE_ALARM_RATES, type FlagName, type Flags } from './flags';

/** The flags that need the sentence model. */
export const COMPARISONS: readonly FlagName[] = ['ood', 'mislabelled', 'leak', 'duplicate'];

export interface Compared {
  /** The file that the texts are in. */
  own?: Corpus;
  /** What they should be like, such as the training set. Without it, that is the other rows of `own`. */
  reference?: Corpus;
  /** What the texts' labels stand for, where the reference names them otherwise. */
  labels?: Record<string, string>;
  /** The share of ordinary texts that `ood` may flag. */
  falseAlarmRate?: number;
}

/** The key of the row that a subject is, or is a part or a variant of. */
export function rowKeyOf(subject: LabelledSubject): string {
  return textKey(subject, subject.partOf);
}

/** The flags that set a text against other rows. Many texts at once are far quicker than one at a time. */
export async function compare(
  { own, reference, labels, falseAlarmRate = FALSE_ALARM_RATES.usual }: Compared,
  subjects: readonly LabelledSubject[],
  names: readonly FlagName[],
  scheduling: Scheduling,
): Promise<Flags[]> {
  const wants = (name: FlagName) => names.includes(name);
  await own?.prepared();
  const rows = subjects.map((subject) => {
    const found = own?.find(subject);
    const label = found ? found.label : (subject.label ?? undefined);
    const flags: Flags = {};
    return { subject, text: subject.text, key: textKey(subject), label, isRow: !!found, flags };
  });
  const corpus = reference ?? own;
  const ownRows = rows.filter(({ isRow }) => isRow);
  if (own && wants('conflict')) for (const row of ownRows) row.flags.conflict = conflictOf(own, row);
  const isDuplicateDue = wants('duplicate') && ownRows.length > 0;
  const isReferenceDue = wants('ood') || wants('mislabelled') || (wants('leak') && !!reference);

  if (!corpus) {
    for (const name of (['ood', 'mislabelled'] as const).filter(wants))
      for (const { flags } of rows) flags[name] = unscored(NO_ROWS);
  } else if (isDuplicateDue || isReferenceDue) {
    const ownIndex = isDuplicateDue || !reference ? await own?.index(scheduling) : undefined;
    const vectors = await (own ?? corpus).vectorsOf(subjects, scheduling);
    const probes = rows.map((row, index) => ({
      ...row,
      vector: defined(vectors[index]),
      terms: termsOf(wholeInput(row.subject)),
    }));
    const amongOwn = () => probes.map((probe) => ({ ...probe, ownKey: rowKeyOf(probe.subject) }));
    const findDuplicate = (surroundings: Surroundings, row: (typeof rows)[number]) => {
      if (own && isDuplicateDue && row.isRow) row.flags.duplicate = duplicateOf(own, surroundings, row);
    };

    if (isReferenceDue) {
      const index = await corpus.index(scheduling);
      const against = {
        corpus,
        index,
        called: reference ? `the rows of ${reference.rows.name}` : 'the other rows',
      };
      const ood = wants('ood') && (await oodCheck(against, falseAlarmRate));
      const mislabelled = wants('mislabelled') && (await labelCheck(against, own?.labels, labels));
      const check = (surroundings: Surroundings, row: (typeof rows)[number]) => {
        if (ood) row.flags.ood = ood(surroundings, row);
        if (mislabelled) row.flags.mislabelled = mislabelled(surroundings, row);
        if (!reference) findDuplicate(surroundings, row);
        else if (wants('leak'))
          row.flags.leak = leakOf(reference, surroundings, {
            ...row,
            label: row.label && reference.labelFor(row.label, labels),
          });
      };
      await index.around(reference ? probes : amongOwn(), check, scheduling);
    }
    if (isDuplicateDue && (reference || !isReferenceDue))
      await ownIndex?.around(amongOwn(), findDuplicate, scheduling);
  }
  return rows.map(({ flags }) => flags);
}
