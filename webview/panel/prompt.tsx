import { useState } from 'preact/hooks';
import type { PromptStudy, Tried } from '../../server/analyses/prompts/study';
import {
  describeAccuracy,
  describeEffect,
  describeGain,
  describeLeftOutCases,
  describeNoOffer,
  describeProgress,
  describeSpread,
  offerOf,
  worstOf,
} from '../../server/analyses/prompts/wording';
import type { PanelAction, PromptState } from '../../server/lsp/panelState';
import { percent, plural } from '../../server/numbers';
import { Button, LinkButton } from '../controls';
import { Answer, Diff, Note, Quotation, Reply } from '../text';
import { Section } from './section';

const GROUPS = [
  ['typo', 'Typos'],
  ['wording', 'Wordings'],
  ['format', 'Formats'],
  ['turns', 'Turns'],
] as const;
const FIRST_SHOWN = 4;

interface PromptProps {
  prompt: PromptState;
  act: (action: PanelAction) => void;
}

/** How a prompt's answers depend on its own wording and layout. */
export function PromptView({ prompt, act }: PromptProps) {
  const { place, origin, model, casesFile, study, status, error, needsWordingModels } = prompt;
  const { text } = origin.example;
  const isRunning = status === 'running';
  const progress = study ? describeProgress(study) : 'opening the model';
  return (
    <main>
      <header>
        <h2>{place}</h2>
        <div class="original" tabIndex={0}>
          <Quotation>{text}</Quotation>
        </div>
        <p class="note small model">
          {model}
          {casesFile && `, on the cases of ${casesFile}`}
        </p>
        <div class="row small">
          <LinkButton onClick={() => act({ type: 'chooseModel' })}>Change model…</LinkButton>
          <LinkButton onClick={() => act({ type: isRunning ? 'stop' : 'again' })}>
            {isRunning ? 'Stop' : 'Again'}
          </LinkButton>
          <span class="note" role="status">
            {isRunning ? `${progress}…` : study && plural(study.variations.length, 'variation')}
          </span>
        </div>
        {error !== undefined && (
          <p class="error" role="alert">
            {error}
          </p>
        )}
      </header>
      {study && (
        <Section title="Accuracy">
          <p>{describeAccuracy(study)}</p>
          <Strip study={study} />
          <p>{describeSpread(study)}</p>
          {study.leftOut.length > 0 && <p class="warning">{describeLeftOutCases(study)}</p>}
          {needsWordingModels && (
            <Button onClick={() => act({ type: 'download', download: 'downloadWordingModels' })}>
              Try Rewordings Too…
            </Button>
          )}
        </Section>
      )}
      {study && !isRunning && <Offer {...{ prompt, act, study }} />}
      {study && GROUPS.map(([group, title]) => <Variations key={group} {...{ study, text, group, title }} />)}
    </main>
  );
}

/** A mark for each format and wording, on a line from no case right to all. */
function Strip({ study }: { study: PromptStudy }) {
  const at = (right: number) => ({ '--share': right / study.cases });
  return (
    <div class="strip" aria-hidden="true">
      {worstOf(study, 'format', 'wording').map(({ title, right }) => (
        <span key={title} title={`${title}: ${percent(right / study.cases)}`} style={at(right)} />
      ))}
      <span class="own" title="As it is" style={at(study.right)} />
    </div>
  );
}

function Offer({ prompt: { origin }, act, study }: PromptProps & { study: PromptStudy }) {
  const offer = offerOf(study);
  return (
    <Section title="Sturdiest wording">
      {offer ? (
        <>
          <p>{offer.title}</p>
          <Diff original={origin.example.text} edits={offer.edits} />
          <Note>{describeGain(offer)}</Note>
          <Button onClick={() => act({ type: 'fix', origin, fix: { kind: 'reword', edits: offer.edits } })}>
            Use This Wording
          </Button>
        </>
      ) : (
        <Note>{describeNoOffer(study) ?? 'Stopped.'}</Note>
      )}
    </Section>
  );
}

function Variations({
  study,
  text,
  group,
  title,
}: {
  study: PromptStudy;
  text: string;
  group: Tried['group'];
  title: string;
}) {
  const [isWhole, showAll] = useState(false);
  const all = worstOf(study, group);
  if (all.length === 0) return null;
  return (
    <Section title={title}>
      <ol class="variations">
        {(isWhole ? all : all.slice(0, FIRST_SHOWN)).map((tried) => (
          <Variation key={`${tried.title} ${tried.edits[0]?.start ?? ''}`} {...{ tried, study, text }} />
        ))}
      </ol>
      {!isWhole && all.length > FIRST_SHOWN && (
        <LinkButton onClick={() => showAll(true)}>Show all {all.length}</LinkButton>
      )}
    </Section>
  );
}

function Variation({ tried, study, text }: { tried: Tried; study: PromptStudy; text: string }) {
  const { title, edits, right, broken, breaks, group } = tried;
  return (
    <li>
      <details>
        <summary>
          <span class="share">{percent(right / study.cases)}</span> {title}{' '}
          <span class={broken > 0 && group !== 'turns' ? 'breaks' : 'note'}>
            {describeEffect(tried, study)}
          </span>
        </summary>
        {edits.length > 0 && <Diff original={text} edits={edits} />}
        {breaks.map(({ row, text: own, before, after }) => (
          <div key={row} class="break">
            <Quotation>{own}</Quotation>
            <Note>
              <Answer {...before} /> becomes <Answer {...after} />
            </Note>
            <Reply {...after} />
          </div>
        ))}
      </details>
    </li>
  );
}
