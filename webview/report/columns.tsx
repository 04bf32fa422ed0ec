import type { ComponentChildren } from 'preact';
import { percent } from '../../server/numbers';
import { type Span, splitAt } from '../../server/text/spans';
import type { TableRow } from '../../server/workspace/reportTable';
import { FLAG_TITLES } from '../flags';
import { Diff, Quotation } from '../text';

export interface Column {
  id: string;
  title: string;
  /** `place` is the row's among the worst. A row without a key sorts last either way. */
  keyOf: (row: TableRow, place: number) => string | number | undefined;
  cellOf: (row: TableRow) => ComponentChildren;
  startsDescending?: boolean;
}

export interface Sorting {
  column: Column;
  isDescending: boolean;
}

const CULPRIT = 'The word that does most to make the answer wrong';
const FLAG_SPAN = 'What the flag is about';

const FINDING_NAMES = new Map([
  ['wrong-prediction', 'Wrong prediction'],
  ['wording-flip', 'Wording flip'],
  ['typo-flip', 'Typo flip'],
  ['past-input-limit', 'Past input limit'],
  ...Object.entries(FLAG_TITLES),
]);

export const LINE: Column = {
  id: 'line',
  title: 'Line',
  keyOf: ({ line }) => line,
  cellOf: ({ line }) => line,
};

export const LABEL: Column = {
  id: 'label',
  title: 'Label',
  keyOf: ({ label }) => (label === null ? undefined : numberOrName(label)),
  cellOf: ({ label }) => <Name name={label ?? '–'} />,
};

export const FINDING: Column = {
  id: 'finding',
  title: 'Finding',
  keyOf: (_, place) => -place,
  startsDescending: true,
  cellOf: ({ codes, flags, flip }) =>
    codes.length === 0 && flip ? (
      <div class="note">Rare flip ({flip.kind})</div>
    ) : (
      [...codes, ...flags.map(({ name }) => name)].map((code, index) => (
        <div key={code} class={index === 0 ? `worst ${code}` : 'note'}>
          {FINDING_NAMES.get(code) ?? code}
        </div>
      ))
    ),
};

export const COLUMNS: Column[] = [
  LINE,
  {
    id: 'excerpt',
    title: 'Text',
    keyOf: ({ text, opening = text }) => opening,
    cellOf: (row) => <Excerpt {...row} />,
  },
  LABEL,
  {
    id: 'answer',
    title: 'Prediction',
    keyOf: ({ prediction }) => numberOrName(prediction),
    cellOf: ({ prediction, flip }) => (
      <>
        <Name name={prediction} />
        {flip && (
          <div class="note">
            →&nbsp;
            <Name name={flip.prediction} />
          </div>
        )}
      </>
    ),
  },
  {
    id: 'slips',
    title: 'Slip rate',
    keyOf: ({ slipRate }) => slipRate,
    startsDescending: true,
    cellOf: ({ slipRate }) => (slipRate === undefined ? '–' : percent(slipRate)),
  },
  FINDING,
];

const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** Ties stay worst first. */
export function sorted(rows: readonly TableRow[], { column, isDescending }: Sorting): TableRow[] {
  return rows
    .map((row, place) => ({ row, key: column.keyOf(row, place) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      const order =
        typeof a === 'number' && typeof b === 'number' ? a - b : compareNames(String(a), String(b));
      return isDescending ? -order : order;
    })
    .map(({ row }) => row);
}

/** A collator would put 0.5 before 0.25. */
function numberOrName(answer: string): string | number {
  return Number.isFinite(Number(answer)) ? Number(answer) : answer;
}

/** A name such as `card_not_working` wraps at its joints. */
export function Name({ name }: { name: string }) {
  return <bdi>{name.split(/(?<=[_./])(?=\p{L})/u).flatMap((part) => [part, <wbr />])}</bdi>;
}

function Excerpt({ text, flip, culprit, flags }: TableRow) {
  // The row's own line can show one span. Any other is quoted under its flag.
  const lead = flip || culprit ? undefined : flags.find(({ excerpt }) => excerpt)?.excerpt;
  return (
    <>
      {flip ? (
        <Diff original={text} edits={flip.edits} />
      ) : lead ? (
        <Marked {...lead} title={FLAG_SPAN} />
      ) : (
        <Marked text={text} spans={culprit ? [culprit] : []} title={CULPRIT} />
      )}
      {flags.map(({ name, score, reason, excerpt }) => (
        <div key={name} class="flag note">
          <p class="text">
            <strong>
              {FLAG_TITLES[name]} {percent(score ?? 0)}
            </strong>{' '}
            <bdi>{reason}</bdi>
          </p>
          {excerpt && excerpt !== lead && <Marked {...excerpt} title={FLAG_SPAN} />}
        </div>
      ))}
    </>
  );
}

function Marked({ text, spans, title }: { text: string; spans: Span[]; title: string }) {
  return (
    <Quotation>
      {splitAt(text, spans).map(({ text, span }) => (span ? <mark title={title}>{text}</mark> : text))}
    </Quotation>
  );
}
