import type { Distribution } from '../../server/lsp/panelState';
import { plural } from '../../server/numbers';
import { button } from './controls';
import { type Child, element, note } from './dom';

const NEIGHBOURS_SHOWN = 3;

export function distributionView(distribution: Distribution, download: () => void): Child[] {
  if (distribution.kind === 'unavailable') return [note(distribution.reason)];
  if (distribution.kind === 'needsDownload') {
    return [
      note('Comparing this text with the other rows needs a small sentence model.'),
      button('Download…', download),
    ];
  }
  const { flagged, score, threshold, compared, neighbours, reference } = distribution;
  const others = reference ? `the rows of ${reference}` : 'the other rows';
  const nearest = neighbours.slice(0, NEIGHBOURS_SHOWN).map(({ text }) => {
    const item = element('li', '', text);
    item.title = text;
    return item;
  });
  return [
    flagged
      ? element('p', 'warning', `Out of distribution: unlike ${others}`)
      : element('p', '', `In distribution: like ${others}`),
    note(
      `Distance ${score.toFixed(2)}; 95% of ${plural(compared, 'other row')} are within ${threshold.toFixed(2)}. Nearest:`,
    ),
    element('ul', 'neighbours', ...nearest),
  ];
}
