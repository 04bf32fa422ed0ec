import '../base.css';
import './panel.css';
import { render } from 'preact';
import type { PanelAction, PanelView } from '../../server/lsp/panelState';
import { Button } from '../controls';
import { useHost } from '../host';
import { Note } from '../text';
import { Controls } from './controls';
import { DistributionView } from './distribution';
import { Heading } from './heading';
import { HeatMap } from './heatMap';
import { ImportanceView } from './importance';
import { Scratch } from './scratch';
import { Section } from './section';
import { Variants } from './variants';

function Panel() {
  const [view, act] = useHost<PanelView, PanelAction>();
  if (!view) return null;
  const { attack, isPinned, scratch } = view;
  if (!attack) {
    return (
      <main class="welcome">
        <Note>
          Right-click a row, a string or a selection, and choose Attack This Example. From then on, this panel
          follows the cursor.
        </Note>
        <Button isPrimary onClick={() => act({ type: 'openSample' })}>
          Open a Sample File
        </Button>
      </main>
    );
  }
  const { status, verdict, result, sensitivity, importance, distribution, origin } = attack;
  const part = { attack, act };
  const pending = <Note>{status === 'running' ? 'Working…' : 'Stopped.'}</Note>;
  // What is open or typed belongs to one text.
  const key = origin.example.text;
  return (
    <main aria-busy={status === 'running'}>
      <Heading {...part} isPinned={isPinned} />
      <Controls {...part} />
      {verdict && (
        <>
          <Section title="Variants">
            <Variants {...part} key={key} />
            {!result && pending}
          </Section>
          <Section title="Typo sensitivity">
            {sensitivity ? <HeatMap {...part} sensitivity={sensitivity} key={key} /> : pending}
          </Section>
          <Section title="Word importance">
            {importance ? <ImportanceView text={key} verdict={verdict} parts={importance} /> : pending}
          </Section>
          <Section title="Flags">
            {distribution ? <DistributionView distribution={distribution} act={act} /> : pending}
          </Section>
          <Section title="Scratch">
            <Scratch {...part} verdict={verdict} scored={scratch} key={key} />
          </Section>
        </>
      )}
    </main>
  );
}

render(<Panel />, document.body);
