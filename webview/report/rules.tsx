import { percent, plural } from '../../server/numbers';
import type { Audit, AuditContents } from '../../server/workspace/reportContents';
import { Button, LinkButton } from '../controls';
import { Diff, Note } from '../text';
import { type Acting, Part, revealing } from './part';
import { useIsSaved } from './saved';

export function Rules({ audit, act }: Acting & { audit: Audit }) {
  return (
    <section class="card" aria-label="Rules" tabIndex={-1}>
      <h2>Rules</h2>
      <Note>
        One valid edit that flips several rows. A rule is found on rows that flipped, so its rate runs high,
        and its count on the other rows runs low.
      </Note>
      <Part part="rules" state={audit.rules} act={act}>
        {({ rules, summary }) => (
          <>
            <p>{summary}</p>
            <ol class="rules">
              {rules.map((rule) => (
                <Rule key={rule.name} rule={rule} act={act} />
              ))}
            </ol>
          </>
        )}
      </Part>
    </section>
  );
}

function Rule({ rule, act }: Acting & { rule: AuditContents['rules']['rules'][number] }) {
  const { name, pattern, flips, flipRate, summary, examples } = rule;
  const isSaved = useIsSaved();
  return (
    <li aria-label={name}>
      <div class="row">
        <strong>
          <bdi>{name}</bdi>
        </strong>
        <span class="note">{pattern.kind}</span>
        <strong class="rate">{percent(flipRate)}</strong>
        {!isSaved && (
          <Button onClick={() => act({ type: 'saveRule', pattern })}>Save {plural(flips, 'Case')}</Button>
        )}
      </div>
      <Note>{summary}</Note>
      <details>
        <summary>Examples</summary>
        <ul class="examples">
          {examples.map((example) => (
            <li key={example.row}>
              <Diff original={example.text} edits={example.edits} />
              <p class="note">
                {isSaved ? (
                  `Line ${example.line}`
                ) : (
                  <LinkButton onClick={() => act(revealing(example))}>Line {example.line}</LinkButton>
                )}
                : <bdi>{example.before}</bdi> → <bdi>{example.after}</bdi>
                {example.isSource && ' (it suggested the rule)'}
              </p>
            </li>
          ))}
        </ul>
      </details>
    </li>
  );
}
