import type { Distribution } from '../../server/lsp/panelState';
import { plural } from '../../server/numbers';
import { Button } from '../controls';
import { Note } from '../text';
import type { PartProps } from './section';

const NEIGHBOURS_SHOWN = 3;

export function DistributionView({
  distribution,
  act,
}: { distribution: Distribution } & Pick<PartProps, 'act'>) {
  if (distribution.kind === 'unavailable') return <Note>{distribution.reason}</Note>;
  if (distribution.kind === 'needsDownload') {
    return (
      <>
        <Note>Comparing this text with the other rows needs a small sentence model.</Note>
        <Button onClick={() => act({ type: 'download', download: 'downloadSentenceModel' })}>
          Download…
        </Button>
      </>
    );
  }
  const { flagged, score, threshold, compared, neighbours, reference } = distribution;
  const others = reference ? `the rows of ${reference}` : 'the other rows';
  return (
    <>
      {flagged ? (
        <p class="warning">Out of distribution: unlike {others}</p>
      ) : (
        <p>In distribution: like {others}</p>
      )}
      <Note>
        Distance {score.toFixed(2)}; 95% of {plural(compared, 'other row')} are within {threshold.toFixed(2)}.
        Nearest:
      </Note>
      <ul class="neighbours" aria-label="Nearest examples">
        {neighbours.slice(0, NEIGHBOURS_SHOWN).map(({ text }) => (
          <li key={text} title={text} dir="auto">
            {text}
          </li>
        ))}
      </ul>
    </>
  );
}
