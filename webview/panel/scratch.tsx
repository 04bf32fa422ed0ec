import { useEffect, useState } from 'preact/hooks';
import type { PanelView } from '../../server/lsp/panelState';
import type { Prediction } from '../../server/models/prediction';
import { Button } from '../controls';
import { Bars } from './bars';
import type { PartProps } from './section';

const DEBOUNCE_MS = 120;

/** A copy of the text to try things on. It starts again whenever the panel moves to another. */
export function Scratch({
  attack,
  act,
  verdict,
  scored,
}: PartProps & { verdict: Prediction; scored: PanelView['scratch'] }) {
  const { origin, comparison, model } = attack;
  const [text, setText] = useState(origin.example.text);
  const isChanged = text !== origin.example.text && text.trim() !== '';
  useEffect(() => {
    const timer = isChanged ? setTimeout(() => act({ type: 'score', text }), DEBOUNCE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, model, comparison?.model]);

  const answers = isChanged ? (scored?.answers ?? []) : [verdict, comparison?.verdict];
  const isWaiting = isChanged && scored?.text !== text;
  return (
    <>
      <textarea
        aria-label="Edit the text to score it again"
        dir="auto"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <div class="models" aria-live="polite" aria-busy={isWaiting}>
        {text.trim() &&
          answers.map(
            (answer) =>
              answer && (
                <div>
                  <Bars {...answer} />
                </div>
              ),
          )}
      </div>
      {isChanged && scored?.error !== undefined && <p class="error">{scored.error}</p>}
      {isChanged && <Button onClick={() => act({ type: 'attackText', text })}>Attack This Text</Button>}
    </>
  );
}
