import { useState } from 'preact/hooks';
import { describeUnanswered } from '../../server/analyses/prompts/wording';
import type { Flip } from '../../server/attack/driver';
import type { Fix } from '../../server/lsp/protocol';
import type { Prediction } from '../../server/models/prediction';
import { plural } from '../../server/numbers';
import { CUT_SHORT, describeEdits, describeKinds, turnedTo } from '../../server/text/edits';
import { Button, LinkButton } from '../controls';
import { Answer, Diff, Note, Reply } from '../text';
import { Said } from './output';
import type { PartProps } from './section';

export function Variants({ attack, act }: PartProps) {
  const { variants, result, searchPrecision, leftOut, comparison } = attack;
  const [chosen, choose] = useState<string>();
  const has = ({ edits }: Flip, kind?: string) => edits.some((edit) => edit.kind === kind);
  const kinds = [...new Set(variants.flatMap(({ edits }) => edits.map(({ kind }) => kind)))].sort();
  const filter = kinds.find((kind) => kind === chosen);
  const searched =
    plural(result?.queries ?? 0, 'query', 'queries') +
    (searchPrecision ? ` searched in ${searchPrecision}` : '');
  const conclusions = {
    flipped: searchPrecision
      ? `Each flip is confirmed at full precision; ${searched}.`
      : `Found in ${searched}.`,
    held: `The answer held: no flip in ${searched}.`,
    budget: `The budget ran out: no flip in ${searched}.`,
    reduced: `The model gives the same answer to fewer words; ${searched}.`,
    lowered: `The answer held, with a worse score; ${searched}.`,
    wrong: 'The model already gets this example wrong, so there is nothing to flip.',
    skipped: result?.refusal
      ? result.refusal.flag
        ? `The text is flagged ${result.refusal.flag} as it is, so a guard would stop it.`
        : result.refusal.reason
      : 'There is nothing to edit, or no flip from this answer would count.',
  };
  return (
    <>
      {kinds.length > 1 && (
        <div class="chips" role="group" aria-label="Kind of edit">
          {[undefined, ...kinds].map((kind) => (
            <button
              key={kind ?? ''}
              type="button"
              aria-pressed={kind === filter}
              onClick={() => choose(kind)}
            >
              {kind ?? 'all'} {variants.filter((flip) => !kind || has(flip, kind)).length}
            </button>
          ))}
        </div>
      )}
      <ol class="variants">
        {variants.map(
          (flip, index) =>
            (!filter || has(flip, filter)) && (
              <VariantCard key={flip.text} {...{ attack, act, flip }} second={comparison?.answers?.[index]} />
            ),
        )}
      </ol>
      <div role="status">{result && <Note>{conclusions[result.outcome]}</Note>}</div>
      {result?.isCutShort && <Note>{CUT_SHORT}</Note>}
      {attack.goal && <Note>It flips if {attack.goal}.</Note>}
      {result?.caught !== undefined && <Note>The flags stopped {plural(result.caught, 'flip')}.</Note>}
      {result?.unanswered && <Note>{describeUnanswered(result.unanswered)}</Note>}
      {leftOut && <Note>{leftOut.message}</Note>}
      {leftOut?.needsDownload && (
        <Button onClick={() => act({ type: 'download', download: 'downloadWordingModels' })}>
          Download Wording Models…
        </Button>
      )}
    </>
  );
}

export function VariantCard({ attack, act, flip, second }: PartProps & { flip: Flip; second?: Prediction }) {
  const { verdict, canSave, comparison } = attack;
  const { text, edits, task, lost = [] } = flip;
  const origin = { ...attack.origin, example: turnedTo(attack.origin.example, edits[0]?.field) };
  const canAddRow = attack.canAddRow && origin.example === attack.origin.example;
  const original = origin.example.text;
  const fixing = (fix: Fix) => () => act({ type: 'fix', origin, fix });
  const rewordings = canSave && flip.isFlip !== false ? edits.filter(({ kind }) => kind !== 'typo') : [];
  return (
    <li>
      <Diff original={original} edits={edits} />
      <Said answer={flip} input={{ ...origin.example, text }} original={verdict} />
      <p class="note row">
        {task !== 'text' && (
          <span class="outcome">
            {lost.length > 0 ? 'loses' : flip.isFlip === false ? 'still gives' : 'flips to'}{' '}
            {lost.length > 0 ? (
              <strong>{lost.map((entity) => `${entity.text} [${entity.type ?? ''}]`).join(', ')}</strong>
            ) : (
              <Answer {...flip} />
            )}
          </span>
        )}
        <span class="small">{describeKinds(flip, verdict)}</span>
      </p>
      <Reply {...flip} />
      {second && (
        <p class="note">
          second model {second.prediction === comparison?.verdict?.prediction ? 'holds at' : 'moves to'}{' '}
          <Answer {...second} />
        </p>
      )}
      <div class="row small">
        {canAddRow && (
          <LinkButton
            title="Add it as the next row, with the same label"
            onClick={fixing({ kind: 'addRow', edits })}
          >
            Insert
          </LinkButton>
        )}
        <LinkButton onClick={() => act({ type: 'copy', text })}>Copy</LinkButton>
        {canSave && verdict && (
          <LinkButton
            title="Save it as a regression case"
            onClick={fixing({ kind: 'saveCase', text, expected: verdict.prediction })}
          >
            Save
          </LinkButton>
        )}
        {rewordings.map((edit) => (
          <LinkButton
            key={edit.start}
            title={`Never show ${describeEdits(original, [edit])} again in this project`}
            onClick={() => {
              // This card is about to go, and the focus would go with it.
              document.activeElement?.closest('details')?.querySelector('summary')?.focus();
              fixing({ kind: 'notSame', edit })();
            }}
          >
            {edits.length > 1 ? `“${edit.replacement.trim()}” changes the meaning` : 'Changes the meaning'}
          </LinkButton>
        ))}
      </div>
    </li>
  );
}
