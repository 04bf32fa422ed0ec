import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ExplanationName } from '../../server/analyses/explain/explain';
import { TITLES } from '../../server/analyses/explain/titles';
import type { ExplanationState } from '../../server/lsp/panelState';
import { plural } from '../../server/numbers';
import { splitAt } from '../../server/text/spans';
import { Button, LinkButton } from '../controls';
import { useRemembered } from '../host';
import { Answer, Diff, Note, Quotation } from '../text';
import type { PartProps } from './section';

type Props = PartProps & { state?: ExplanationState };

/** Unlike the other sections it starts closed, as it is worked out only while it is open. */
export function ExplanationSection(props: Props) {
  const [isOpen, setOpen] = useRemembered('Explanation', false);
  useEffect(() => props.act({ type: 'showExplanation', isOpen }), [isOpen]);
  return (
    <section aria-label="Explanation" class="explanation">
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <h2>Explanation</h2>
        </summary>
        <Contents {...props} />
      </details>
    </section>
  );
}

function Contents({ attack, act, state }: Props) {
  if (!state) return <Note>{attack.status === 'stopped' && !attack.verdict ? 'Stopped.' : 'Working…'}</Note>;
  const { status, calls = 0, parts, explanation, error } = state;
  const details = detailsOf({ attack, act }, state);
  const isMissing = (name: ExplanationName) => !(explanation?.[name] ?? explanation?.notApplicable[name]);
  return (
    <>
      {parts.map((name) =>
        isMissing(name) ? null : (
          <div key={name} role="group" aria-label={TITLES[name]}>
            <h3>{TITLES[name]}</h3>
            {details[name]}
            <p class="note small">
              {explanation?.[name]?.summary ?? `Does not apply. ${explanation?.notApplicable[name] ?? ''}`}
            </p>
          </div>
        ),
      )}
      <div role="status">{status === 'running' && <Note>Working…</Note>}</div>
      {error !== undefined && <p class="error text">{error}</p>}
      {status === 'unasked' && <Note>This sends the model up to about {plural(calls, 'text')}.</Note>}
      {(status === 'unasked' || status === 'stopped') && (
        <Button onClick={() => act({ type: 'explain' })}>Explain</Button>
      )}
    </>
  );
}

function detailsOf(
  { attack, act }: PartProps,
  { explanation, trainingUri: uri }: ExplanationState,
): Record<ExplanationName, ComponentChildren> {
  const { text } = attack.origin.example;
  const { shortest, anchor, ignored, training } = explanation ?? {};
  const file = training?.file?.split(/[\\/]/).at(-1) ?? '';
  const copying = (copied: string) => (
    <LinkButton onClick={() => act({ type: 'copy', text: copied })}>Copy</LinkButton>
  );
  return {
    shortest: shortest?.variant && (
      <div class="found">
        <Quotation>{shortest.variant.text}</Quotation>
        <p class="note row">
          <span>
            still <Answer {...shortest.variant} />
          </span>
          {copying(shortest.variant.text)}
        </p>
      </div>
    ),
    anchor: !!anchor?.parts.length && (
      <div class="found original">
        <Quotation>
          {splitAt(text, anchor.parts).map(({ text: piece, span }) =>
            span ? (
              <mark class="for">{piece}</mark>
            ) : (
              <span class="note">{anchor.unit === 'word' || !piece.trim() ? piece : ' … '}</span>
            ),
          )}
        </Quotation>
      </div>
    ),
    ignored: (
      <ul>
        {ignored?.variants.map((variant) => (
          <li key={variant.text} class="found">
            <Diff original={text} edits={variant.edits} />
            <p class="note row">
              <span>
                still <Answer {...variant} />
              </span>
              <span class="small">{variant.edits[0]?.kind}</span>
              {copying(variant.text)}
            </p>
          </li>
        ))}
      </ul>
    ),
    training: (
      <ul class="neighbours">
        {training?.rows.map(({ text: own, label, copies }) => (
          <li key={own}>
            <p title={own} dir="auto">
              {own}
            </p>
            <div class="note small">
              {copies.map(({ line = 1 }) => (
                <span key={line}>
                  {uri ? (
                    <LinkButton onClick={() => act({ type: 'reveal', uri, line })}>
                      {file}:{line}
                    </LinkButton>
                  ) : (
                    `${file}:${line}`
                  )}
                  {' · '}
                </span>
              ))}
              {label}
            </div>
          </li>
        ))}
      </ul>
    ),
  };
}
