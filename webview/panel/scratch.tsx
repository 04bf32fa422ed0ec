import { useEffect } from 'preact/hooks';
import type { PanelView } from '../../server/lsp/panelState';
import { Button } from '../controls';
import { useRemembered } from '../host';
import { Output } from './output';
import type { PartProps } from './section';

const DEBOUNCE_MS = 120;

/** A copy of the text to try things on. It starts again whenever the panel moves to another. */
export function Scratch({ attack, act, scored }: PartProps & { scored: PanelView['scratch'] }) {
  const { origin, verdict, comparison } = attack;
  const original = origin.example.text;
  const [draft, setDraft] = useRemembered('draft', { original, text: original });
  const text = draft.original === original ? draft.text : original;
  const isEmpty = text.trim() === '';
  const isChanged = text !== original && !isEmpty;
  const isWaiting = isChanged && scored?.text !== text;
  const mayAsk = isWaiting && verdict !== undefined;
  useEffect(() => {
    const timer = mayAsk ? setTimeout(() => act({ type: 'score', text }), DEBOUNCE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, mayAsk]);

  const originals = [verdict, comparison?.verdict];
  const answers = isChanged ? (scored?.answers ?? []) : isEmpty ? [] : originals;
  // Spans are of the text that was scored, which the box may have moved on from.
  const input = { ...origin.example, text: isChanged ? (scored?.text ?? text) : original };
  return (
    <>
      <textarea
        aria-label="Edit the text to score it again"
        dir="auto"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setDraft({ original, text: currentTarget.value })}
      />
      <div class="models" aria-live="polite" aria-busy={isWaiting}>
        {answers.map(
          (answer, index) =>
            answer && (
              <div>
                <Output answer={answer} input={input} original={originals[index]} />
              </div>
            ),
        )}
      </div>
      {isChanged && scored?.error !== undefined && <p class="error">{scored.error}</p>}
      <Button onClick={() => act(isChanged ? { type: 'attackText', text } : { type: 'again' })}>
        Attack This Text
      </Button>
    </>
  );
}
