import type { Importance } from '../../server/analyses/wordImportance';
import type { Prediction } from '../../server/models/prediction';
import { splitAt } from '../../server/text/spans';
import { Answer, Note, Quotation } from '../text';

const PARTS_LISTED = 3;
/** In logits. Where no word matters, the largest of the small effects should not look large. */
const LEAST_FULL_EFFECT = 2;
const FAINTEST = 0.08;

export function ImportanceView({
  text,
  verdict,
  parts,
}: {
  text: string;
  verdict: Prediction;
  parts: Importance[];
}) {
  if (!parts[0]) return <Note>The text is too short to leave a word out.</Note>;
  const method = {
    words: 'Each word was left out in turn.',
    sentences: 'Each sentence was left out in turn.',
    gradients: `The ${parts.length} words with the largest gradients were left out in turn.`,
  }[parts[0].method];
  const fullEffect = Math.max(LEAST_FULL_EFFECT, ...parts.map(({ effect }) => Math.abs(effect)));
  const weightOf = ({ effect }: Importance) => Math.abs(effect) / fullEffect;
  const { value, prediction, task } = verdict;
  const isFor = ({ effect, without }: Importance) =>
    value === undefined ? effect > 0 : value > (without.value ?? value);
  const [pro, con, answer] =
    value === undefined
      ? ['for', 'against', task ? 'the output' : prediction]
      : ['raises', 'lowers', 'the number'];
  const notable = parts.filter((part) => weightOf(part) >= FAINTEST);
  if (notable.length === 0) return <Note>{method} The answer hardly moved.</Note>;
  return (
    <>
      <Quotation>
        {splitAt(text, notable).map(({ text: piece, span }) =>
          span ? (
            <mark class={isFor(span) ? 'for' : 'against'} style={{ '--heat': weightOf(span) }}>
              {piece}
            </mark>
          ) : (
            piece
          ),
        )}
      </Quotation>
      <p class="note small">
        <mark class="for">{pro}</mark> and <mark class="against">{con}</mark> {answer}
      </p>
      <ul class="leftOut">
        {notable
          .toSorted((a, b) => b.effect - a.effect)
          .slice(0, PARTS_LISTED)
          .map(({ start, end, without }) => (
            <li key={start} class={task && 'long'}>
              <span class="note">without “{text.slice(start, end)}”</span> <Answer {...without} />
            </li>
          ))}
      </ul>
      <p class="note small">{method}</p>
    </>
  );
}
