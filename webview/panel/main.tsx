import '../base.css';
import './panel.css';
import './prompt.css';
import './explanation.css';
import { render } from 'preact';
import { useRef } from 'preact/hooks';
import type { PanelAction, PanelView } from '../../server/lsp/panelState';
import type { Obstacle } from '../../server/lsp/protocol';
import { Button, LinkButton } from '../controls';
import { useHost } from '../host';
import { Note } from '../text';
import { Controls } from './controls';
import { ExplanationSection } from './explanation';
import { FlagsView } from './flags';
import { Heading } from './heading';
import { HeatMap } from './heatMap';
import { ImportanceView } from './importance';
import { PromptView } from './prompt';
import { Scratch } from './scratch';
import { Section } from './section';
import { Variants } from './variants';

const LEFT_BEHIND: Record<Obstacle, string> = {
  unasked: 'checking has not been started',
  paused: 'checking is paused',
  download: 'its model is not downloaded',
  approval: 'its model is used only when you ask',
};

function Panel() {
  const [view, act] = useHost<PanelView, PanelAction>();
  const main = useRef<HTMLElement>(null);
  if (!view) return null;
  const { attack, prompt, isPinned, obstacle, scratch, explanation } = view;
  if (prompt) return <PromptView {...{ prompt, act }} />;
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
  const { status, verdict, result, sensitivity, importance, flags, origin } = attack;
  const isRunning = status === 'running';
  const part = { attack, act };
  const pending = <Note>{isRunning ? 'Working…' : 'Stopped.'}</Note>;
  // What is open belongs to one text.
  const { text } = origin.example;
  return (
    // A page that shrank while its parts are pending would lose its scroll position.
    <main ref={main} style={{ minHeight: isRunning ? main.current?.offsetHeight : 0 }}>
      {obstacle && !isPinned && (
        <p class="warning">
          This is not the row at the cursor: {LEFT_BEHIND[obstacle]}.{' '}
          <LinkButton onClick={() => act({ type: 'attackAtCursor' })}>Attack that row</LinkButton>
        </p>
      )}
      <Heading {...part} isPinned={isPinned} />
      <Controls {...part} />
      <Section title="Variants">
        <Variants {...part} key={text} />
        {!result && pending}
      </Section>
      <Section title="Typo sensitivity">
        {sensitivity ? <HeatMap {...part} sensitivity={sensitivity} key={text} /> : pending}
      </Section>
      <Section title="Word importance">
        {verdict && importance ? (
          <ImportanceView text={text} verdict={verdict} parts={importance} />
        ) : (
          pending
        )}
      </Section>
      <ExplanationSection {...part} state={explanation} />
      <Section title="Flags">{flags ? <FlagsView {...part} found={flags} /> : pending}</Section>
      <Section title="Scratch">
        <Scratch {...part} scored={scratch} />
      </Section>
    </main>
  );
}

render(<Panel />, document.body);
