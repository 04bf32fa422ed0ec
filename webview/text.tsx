import type { ComponentChildren } from 'preact';
import type { Prediction } from '../server/models/prediction';
import { scoreOf } from '../server/numbers';
import { diffOf, type Replacement } from '../server/text/edits';
import { shortName } from '../server/text/excerpts';

/** Users' text, which may run right to left. */
export function Quotation({ children }: { children: ComponentChildren }) {
  return (
    <p class="text" dir="auto">
      {children}
    </p>
  );
}

export function Note({ children }: { children: ComponentChildren }) {
  return <p class="note">{children}</p>;
}

export function Answer({ prediction, scores, task }: Prediction) {
  return (
    <span class="prediction">
      <strong>{task ? shortName(prediction) : prediction}</strong> {scoreOf(prediction, scores)}
    </span>
  );
}

/** What a prompt's label was read from, where that is more than the label. */
export function Reply({ prediction, reply, failed, refusal }: Prediction) {
  if (refusal) return refusal.flag ? null : <p class="warning">{refusal.reason}</p>;
  return (
    <>
      {reply !== undefined && reply !== prediction && <Note>Reply: {reply}</Note>}
      {failed !== undefined && <p class="warning">Check not met: {failed}</p>}
    </>
  );
}

export function Diff({ original, edits }: { original: string; edits: readonly Replacement[] }) {
  return (
    <Quotation>
      {diffOf(original, edits).map(({ change, text }) =>
        change === 'removed' ? <del>{text}</del> : change === 'added' ? <ins>{text}</ins> : text,
      )}
    </Quotation>
  );
}
