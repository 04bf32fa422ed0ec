import type { Neighbour } from '../../server/analyses/corpus/neighbours';
import type { FlagName } from '../../server/analyses/flags/flags';
import type { PanelFlags } from '../../server/lsp/panelState';
import { percent } from '../../server/numbers';
import { Button, LinkButton } from '../controls';
import { FLAG_TITLES } from '../flags';
import { Note } from '../text';
import type { PartProps } from './section';

/** A row is a copy or it is not, so a score would only distract. */
const UNSCORED: FlagName[] = ['conflict', 'leak', 'duplicate'];

export function FlagsView({ attack: { origin }, act, found }: PartProps & { found: PanelFlags }) {
  const { flags, negatives, reference, uri, notice, needsDownload } = found;
  const raised = flags.filter(({ flagged }) => flagged);
  const quiet = flags
    .filter(({ name, flagged }) => !flagged && !UNSCORED.includes(name))
    .sort((a, b) => Number(a.score === null) - Number(b.score === null));
  const nearest = flags.find(({ name }) => name === 'ood')?.nearest ?? [];
  const where = reference ? ` in ${reference}` : '';
  return (
    <>
      {raised.length === 0 && <p>Nothing is flagged.</p>}
      <ul class="flags" aria-label="Raised flags">
        {raised.map(({ name, score, reason, remedies }) => (
          <li key={name} class="warning">
            <p>
              <strong>{FLAG_TITLES[name]}</strong> {!UNSCORED.includes(name) && percent(score ?? 0)}
            </p>
            <p dir="auto">{reason}</p>
            {remedies.map(({ title, fix }) => (
              <LinkButton key={title} onClick={() => act({ type: 'fix', origin, fix })}>
                {title}
              </LinkButton>
            ))}
          </li>
        ))}
      </ul>
      {quiet.some(({ score }) => score !== null) && <Note>Too low to flag:</Note>}
      <ul class="scores note" aria-label="Flags not raised">
        {quiet.map(({ name, score, reason }) => (
          <li key={name} class={score === null ? undefined : 'scored'}>
            <span>
              {FLAG_TITLES[name]}
              {score === null && ': '}
            </span>
            <span>{score === null ? reason : `${Math.floor(100 * score)}%`}</span>
          </li>
        ))}
      </ul>
      {notice !== undefined && <Note>{notice}</Note>}
      {needsDownload && (
        <>
          <Note>The other flags need two small helper models.</Note>
          <Button onClick={() => act({ type: 'download', download: 'downloadFlagModels' })}>Download…</Button>
        </>
      )}
      <Neighbours title={`Nearest rows${where}`} rows={nearest} {...{ uri, act }} />
      <Neighbours title={`Hard negatives${where}`} rows={negatives} {...{ uri, act }} />
    </>
  );
}

function Neighbours({
  title,
  rows,
  uri,
  act,
}: { title: string; rows: Neighbour[]; uri?: string } & Pick<PartProps, 'act'>) {
  if (rows.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul class="neighbours" aria-label={title}>
        {rows.map(({ text, label, place, line, similarity }) => (
          <li key={place + text}>
            <p title={text} dir="auto">
              {text}
            </p>
            <p class="note small">
              {uri && line ? (
                <LinkButton onClick={() => act({ type: 'reveal', uri, line })}>{place}</LinkButton>
              ) : (
                place
              )}
              {['', ...(label === null ? [] : [label]), `${similarity.toFixed(2)} alike`].join(' · ')}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
