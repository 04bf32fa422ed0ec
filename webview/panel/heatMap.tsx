import { useState } from 'preact/hooks';
import type { TypoSensitivity, WordSensitivity } from '../../server/analyses/typoSensitivity';
import { percent, plural, sum } from '../../server/numbers';
import { splitAt } from '../../server/text/spans';
import { LinkButton } from '../controls';
import { Note, Quotation } from '../text';
import type { PartProps } from './section';
import { VariantCard } from './variants';

const FLIPS_AT_FIRST = 3;

type Props = PartProps & { sensitivity: TypoSensitivity };

export function HeatMap(props: Props) {
  const { origin, comparison } = props.attack;
  const { words, flipRate } = props.sensitivity;
  const [openAt, open] = useState<number>();
  if (words.length === 0) return <Note>There is no word to mistype, or no flip would count.</Note>;
  const opened = words.find(({ start }) => start === openAt);
  const tried = plural(sum(words.map((word) => word.tried)), 'sampled slip');
  return (
    <>
      <Quotation>
        {splitAt(origin.example.text, words).map(({ text, span: word }) =>
          word ? (
            <button
              type="button"
              class={word.flips > 0 ? 'word hot' : 'word'}
              style={{ '--heat': word.flips / word.tried }}
              aria-expanded={word === opened}
              onClick={() => open(word === opened ? undefined : word.start)}
            >
              {text}
              {/* The share is written out as well, so that colour is not the only sign. */}
              {word.flips > 0 && <sub>{percent(word.flips / word.tried)}</sub>}
            </button>
          ) : (
            text
          ),
        )}
      </Quotation>
      <Note>
        {flipRate > 0
          ? `${percent(flipRate)} of ${tried} change the answer`
          : `None of ${tried} changes the answer`}
        {comparison?.flipRate !== undefined && `; on the second model, ${percent(comparison.flipRate)}`}.
        Choose a word to see its slips.
      </Note>
      {opened && <Slips {...props} word={opened} key={opened.start} />}
    </>
  );
}

function Slips({ attack, act, sensitivity: { slips }, word }: Props & { word: WordSensitivity }) {
  const [limit, setLimit] = useState(FLIPS_AT_FIRST);
  const flipped = slips.flipped.filter(({ edits }) => edits[0]?.start === word.start);
  const held = slips.held.filter(({ start }) => start === word.start).map(({ replacement }) => replacement);
  return (
    <div role="group" aria-label="Slips">
      <p>
        <strong>{attack.origin.example.text.slice(word.start, word.end)}</strong>: {word.flips} of{' '}
        {plural(word.tried, 'slip')} flip it.
      </p>
      <ol class="variants">
        {flipped.slice(0, limit).map((flip) => (
          <VariantCard key={flip.text} {...{ attack, act, flip }} />
        ))}
      </ol>
      {flipped.length > limit && (
        <LinkButton onClick={() => setLimit(Infinity)}>Show {flipped.length - limit} more</LinkButton>
      )}
      {held.length > 0 && <Note>It holds with: {held.join(', ')}</Note>}
    </div>
  );
}
