import { LinkButton } from '../controls';
import { Note, Quotation, Reply } from '../text';
import { Output } from './output';
import type { PartProps } from './section';

/** The text, and what each model says of it. */
export function Heading({ attack, act, isPinned }: PartProps & { isPinned: boolean }) {
  const { place, origin, partner, model, verdict, comparison, status, notices, error } = attack;
  const { text, label } = origin.example;
  const isReference = verdict?.task === 'text';
  const waiting = status === 'running' && <Note>Opening the model…</Note>;
  const truth = label ?? (verdict?.task === 'entities' ? attack.expected : undefined);
  const mistake = truth !== undefined && <p class="warning">Wrong: labelled {truth}</p>;
  return (
    <header>
      <div class="row">
        <h2>{place}</h2>
        {label !== null && !isReference && <span class="note">labelled {label}</span>}
        {isPinned && <span class="badge">Pinned</span>}
      </div>
      <div class="original" tabIndex={text.length > 200 ? 0 : undefined}>
        <Quotation>{text}</Quotation>
        {partner && (
          <Note>
            {partner.column}: {partner.text}
          </Note>
        )}
        {label !== null && isReference && <Note>reference: {label}</Note>}
      </div>
      <div class="models">
        <section aria-label="Model">
          <ModelName name={model} />
          {verdict ? <Output answer={verdict} input={origin.example} /> : waiting}
          {verdict && <Reply {...verdict} />}
          {verdict?.correct === false && mistake}
        </section>
        {comparison && (
          <section aria-label="Second model">
            <ModelName name={comparison.model} />
            {comparison.verdict ? (
              <Output answer={comparison.verdict} input={origin.example} />
            ) : (
              comparison.error === undefined && waiting
            )}
            {comparison.verdict?.correct === false && mistake}
          </section>
        )}
      </div>
      <div class="row small">
        <LinkButton onClick={() => act({ type: 'chooseModel' })}>Change model…</LinkButton>
        {comparison ? (
          <LinkButton onClick={() => act({ type: 'choose', choices: { compareWith: '' } })}>
            Stop comparing
          </LinkButton>
        ) : (
          <LinkButton onClick={() => act({ type: 'compare' })}>Compare with…</LinkButton>
        )}
      </div>
      {notices.map((notice) => (
        <p key={notice} class="warning">
          {notice}
        </p>
      ))}
      {comparison?.error !== undefined && (
        <p class="warning">
          {comparison.model}: {comparison.error}
        </p>
      )}
      {error !== undefined && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
    </header>
  );
}

/** The end of a path or a hub id says most. */
function ModelName({ name }: { name: string }) {
  return (
    <p class="note small model" title={name}>
      {name.replace(/^[\w.-]+\/(?=[\w.-]{20,}$)|^\/.*\/(?=.+\/)/, '')}
    </p>
  );
}
