import type { Example } from '../../server/documents/dataSet';
import type { Prediction } from '../../server/models/prediction';
import type { FoundSpan } from '../../server/models/tasks/outputs';
import { describeScores, percent } from '../../server/numbers';
import { editsBetween } from '../../server/text/differences';
import { excerptOf } from '../../server/text/excerpts';
import { splitAt } from '../../server/text/spans';
import { Diff, Note, Quotation } from '../text';
import { Bars } from './bars';

interface Props {
  answer: Prediction;
  /** What the model read. */
  input: Pick<Example, 'text' | 'field' | 'fields' | 'pair'>;
  /** A written answer is shown as it differs from this one. */
  original?: Prediction;
}

/** What a model says: its scores, what it wrote, or the spans that it marks. */
export function Output(props: Props) {
  const { task, reference } = props.answer;
  return (
    <>
      <Said {...props} />
      {(!task || task === 'answer') && <Bars {...props.answer} />}
      {reference && <p class="note small">Against the reference: {describeScores(reference)}</p>}
    </>
  );
}

/** The answer of a model that gives no label. */
export function Said({ answer: { task, prediction, spans = [] }, input, original }: Props) {
  if (!task) return null;
  const { text, field, fields, pair } = input;
  const context = !pair || pair[1] === field ? text : (fields?.[pair[1]] ?? '');
  const before =
    original?.task === 'text' && original.prediction !== prediction ? original.prediction : undefined;
  return (
    <div class="output" role="group" aria-label="Output">
      {task !== 'text' ? (
        <Marked text={context} spans={spans} />
      ) : before === undefined ? (
        <Quotation>{prediction}</Quotation>
      ) : (
        <Diff original={before} edits={editsBetween(before, prediction)} />
      )}
    </div>
  );
}

function Marked({ text, spans }: { text: string; spans: FoundSpan[] }) {
  if (spans.length === 0) return <Note>Nothing is found.</Note>;
  const shown = spans.length > 1 ? { text, spans } : excerptOf(text, spans);
  return (
    <Quotation>
      {splitAt(shown.text, shown.spans).map(({ text: piece, span }) =>
        span ? (
          <mark class="for" title={percent(span.score)}>
            {piece}
            {span.type && <sub>{span.type}</sub>}
          </mark>
        ) : (
          piece
        ),
      )}
    </Quotation>
  );
}
