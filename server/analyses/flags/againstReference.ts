import { defined } from '../../errors';
import { percent, plural } from '../../numbers';
import { shortName } from '../../text/excerpts';
import type { Corpus } from '../corpus/corpus';
import { neighbourOf } from '../corpus/neighbours';
import type { RowIndex, Surroundings } from '../corpus/rowIndex';
import { unscored } from './flag';
import { FALSE_ALARM_RATES, type RowFlag } from './flags';
import { doubtsIn } from './mislabelled';
import { rowsNeededFor, strangestPart, unusualnessIn } from './outOfDistribution';

const NEAREST_SHOWN = 3;
/** With fewer, a label's rows say too little of what else it covers. */
const MIN_ROWS_A_LABEL = 5;
const DOUBT_TO_FLAG = 0.8;

/** A text as it is checked. Its label is undefined if it has none, or one that marks it as unlabelled. */
export interface Asked {
  text: string;
  label?: string;
}

export type Check = (surroundings: Surroundings, asked: Asked) => RowFlag;

/** The rows that texts are compared with. `called` names them in a sentence. */
export interface Reference {
  corpus: Corpus;
  index: RowIndex;
  called: string;
}

export const NO_ROWS = 'There are no rows to compare it with.';

/** Why `ood` cannot be calibrated on these rows, if it cannot. */
export function shortageIn(
  corpus: Corpus | undefined,
  falseAlarmRate = FALSE_ALARM_RATES.usual,
): string | undefined {
  if (!corpus) return NO_ROWS;
  const needed = rowsNeededFor(falseAlarmRate);
  const { size } = corpus.distinct;
  if (size >= needed) return undefined;
  const rate = Number((falseAlarmRate * 100).toPrecision(3));
  return `${corpus.rows.name} has ${plural(size, 'distinct row')}, and it takes ${needed.toLocaleString('en')} to tell what is unusual with ${rate}% false alarms.`;
}

export async function oodCheck({ corpus, index, called }: Reference, falseAlarmRate: number): Promise<Check> {
  const shortage = shortageIn(corpus, falseAlarmRate);
  const unusualnessOf = shortage ? undefined : await unusualnessIn(index);
  return (surroundings, { text }) => {
    const nearest = surroundings.neighbours.slice(0, NEAREST_SHOWN).map((near) => neighbourOf(corpus, near));
    if (!unusualnessOf) return { ...unscored(defined(shortage)), nearest };
    const score = unusualnessOf(surroundings);
    if (score <= 1 - falseAlarmRate) return { score, flagged: false, nearest };
    const span = strangestPart(text, surroundings);
    const strange = span ? ` No similar row has "${shortName(text.slice(span.start, span.end))}".` : '';
    const reason = `Unlike ${called}: ${percent(1 - score)} of them are as unusual.${strange} The nearest is "${shortName(defined(nearest[0]).text)}".`;
    return { score, flagged: true, reason, span: span ?? wholeOf(text), nearest };
  };
}

/** `ownLabels` are those of the texts' file, and `map` is what they stand for. A label is offered as that file would write it. */
export async function labelCheck(
  { corpus, index, called }: Reference,
  ownLabels: readonly string[] = [],
  map: Record<string, string> = {},
): Promise<Check> {
  if (corpus.hasLabelLists) return () => unscored('Rows with several labels are not checked.');
  if (corpus.labels.length < 2) return () => unscored(`${corpus.rows.name} has fewer than two labels.`);
  const doubtOf = await doubtsIn(index);
  const known = [...ownLabels, ...Object.keys(map)];
  const spellings = new Map(known.map((label) => [label, corpus.labelFor(label, map)]));
  return (surroundings, { text, label: written }) => {
    if (written === undefined) return unscored('It has no label.');
    const label = spellings.get(written) ?? corpus.labelFor(written, map) ?? written;
    if ((surroundings.withLabel(label)?.size ?? 0) < MIN_ROWS_A_LABEL)
      return unscored(`Fewer than ${MIN_ROWS_A_LABEL} of ${called} have the label ${shortName(written)}.`);
    const { score, rival } = doubtOf(surroundings, label);
    if (score < DOUBT_TO_FLAG || rival === undefined) return { score, flagged: false };
    const { neighbours } = surroundings;
    const having = (wanted: string) => neighbours.filter(({ item }) => item.label === wanted);
    const likelyLabel = known.find((each) => spellings.get(each) === rival) ?? rival;
    const [given, likely] = [shortName(written), shortName(likelyLabel)];
    return {
      score,
      flagged: true,
      reason: `Labelled ${given}, but ${called} point to ${likely}. Of the ${neighbours.length} nearest rows, ${likely} has ${having(rival).length} and ${given} has ${having(label).length}.`,
      span: wholeOf(text),
      likelyLabel,
      nearest: having(rival)
        .slice(0, NEAREST_SHOWN)
        .map((near) => neighbourOf(corpus, near)),
    };
  };
}

export function wholeOf(text: string) {
  return { start: 0, end: text.length };
}
