import type { ComponentChildren } from 'preact';
import { percent } from '../../server/numbers';
import { splitAt } from '../../server/text/spans';
import type { TableRow } from '../../server/workspace/reportTable';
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

const FINDING_NAMES = new Map([
  ['wrong-prediction', 'Wrong prediction'],
  ['wording-flip', 'Wording flip'],
  ['typo-flip', 'Typo flip'],
  ['past-input-limit', 'Past input limit'],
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
  cellOf: ({ codes, flip }) =>
    codes.length === 0 ? (
      <div class="note">Rare flip ({flip?.kind})</div>
    ) : (
      codes.map((code, index) => (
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
function Name({ name }: { name: string }) {
  return <bdi>{name.split(/(?<=[_./])(?=\p{L})/u).flatMap((part) => [part, <wbr />])}</bdi>;
}

function Excerpt({ text, flip, culprit }: TableRow) {
  if (flip) return <Diff original={text} edits={flip.edits} />;
  return (
    <Quotation>
      {splitAt(text, culprit ? [culprit] : []).map(({ text, span }) =>
        span ? <mark title="The word that does most to make the answer wrong">{text}</mark> : text,
      )}
    </Quotation>
  );
}
