import './panel.css';
import type { PanelAction, PanelState } from '../../server/lsp/panelState';
import { button } from './controls';
import { distributionView } from './distribution';
import { element, note, quotation, section } from './dom';
import { heatMapView } from './heatMap';
import { predictionView } from './prediction';
import { variantsView } from './variants';

const editor = acquireVsCodeApi();
const ask = (action: PanelAction) => () => {
  editor.postMessage(action);
};

// The buttons outlive each redraw, so that a click or the focus is not lost while results stream in.
const stop = button('Stop', ask('stop'));
const again = button('Attack Again', ask('again'));
const actions = element('div', 'actions', button('Change Model…', ask('chooseModel')), stop, again);
const example = element(
  'header',
  '',
  note('Right-click a row or a selection, and choose Attack This Example.'),
);
const results = element('main', '');
actions.hidden = true;
document.body.append(example, actions, results);

window.addEventListener('message', ({ data: state }: MessageEvent<PanelState>) => {
  actions.hidden = false;
  stop.hidden = state.status !== 'running';
  again.hidden = state.status !== 'stopped';
  example.replaceChildren(exampleView(state));
  results.replaceChildren(...resultsView(state));
  results.ariaBusy = String(state.status === 'running');
});
editor.postMessage('ready' satisfies PanelAction);

function exampleView({
  place,
  model,
  text,
  label,
  partner,
  verdict,
  status,
  notices,
  error,
}: PanelState): HTMLElement {
  const labelled =
    label !== null && element('span', verdict?.correct === false ? 'warning' : 'note', `labelled ${label}`);
  const alert = error !== undefined && element('p', 'error', error);
  if (alert) alert.role = 'alert';
  return section(
    place,
    element('div', 'original', quotation(text), partner && note(`${partner.column}: ${partner.text}`)),
    element(
      'p',
      'answer',
      verdict ? predictionView(verdict) : status === 'running' && 'Opening the model…',
      labelled,
    ),
    element('p', 'note model', model),
    ...notices.map((notice) => element('p', 'warning', notice)),
    alert,
  );
}

function resultsView(state: PanelState): HTMLElement[] {
  const { text, status, verdict, result, sensitivity, distribution } = state;
  if (!verdict) return [];
  const pending = () => [note(status === 'running' ? 'Working…' : 'Stopped.')];
  return [
    section('Variants', ...variantsView(state, ask('downloadWordingModels')), ...(result ? [] : pending())),
    section('Typo sensitivity', ...(sensitivity ? heatMapView(text, sensitivity) : pending())),
    section(
      'Distribution',
      ...(distribution ? distributionView(distribution, ask('downloadSentenceModel')) : pending()),
    ),
  ];
}
