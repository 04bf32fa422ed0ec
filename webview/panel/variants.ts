import type { Flip } from '../../server/attack/driver';
import type { PanelState } from '../../server/lsp/panelState';
import { plural } from '../../server/numbers';
import { describeKinds } from '../../server/text/edits';
import { splitAt } from '../../server/text/spans';
import { button } from './controls';
import { type Child, element, note, quotation } from './dom';
import { predictionView } from './prediction';

/** How much unchanged text a diff keeps on each side of an edit. */
const CONTEXT_CHARACTERS = 70;

export function variantsView(
  { text, variants, result, searchPrecision, leftOut }: PanelState,
  download: () => void,
): Child[] {
  const list =
    variants.length > 0 && element('ol', 'variants', ...variants.map((flip) => variantView(text, flip)));
  if (!result) return [list];
  const searched =
    plural(result.queries, 'query', 'queries') + (searchPrecision ? ` searched in ${searchPrecision}` : '');
  const conclusions = {
    flipped: searchPrecision
      ? `Each flip is confirmed at full precision; ${searched}.`
      : `Found in ${searched}.`,
    held: `The answer held: no flip in ${searched}.`,
    budget: `The budget ran out: no flip in ${searched}.`,
    wrong: 'The model already gets this example wrong, so there is nothing to flip.',
    skipped: 'There is nothing to edit, or no flip from this answer would count.',
  };
  return [
    list,
    note(conclusions[result.outcome]),
    leftOut && note(leftOut.message),
    leftOut?.needsDownload && button('Download Wording Models…', download),
  ];
}

function variantView(original: string, flip: Flip): HTMLElement {
  const pieces = splitAt(original, flip.edits);
  const diff = pieces.flatMap(({ text, span }, index): Child[] =>
    span
      ? [text && element('del', '', text), span.replacement && element('ins', '', span.replacement)]
      : [shortened(text, { keepsStart: index > 0, keepsEnd: index < pieces.length - 1 })],
  );
  return element(
    'li',
    '',
    quotation(...diff),
    element('p', 'outcome', 'flips to ', predictionView(flip)),
    element('p', 'note kinds', describeKinds(flip)),
  );
}

function shortened(
  text: string,
  { keepsStart, keepsEnd }: { keepsStart: boolean; keepsEnd: boolean },
): string {
  const characters = Array.from(text);
  if (characters.length <= 2 * CONTEXT_CHARACTERS) return text;
  const start = characters
    .slice(0, CONTEXT_CHARACTERS)
    .join('')
    .replace(/\s\S*$/, ' ');
  const end = characters
    .slice(-CONTEXT_CHARACTERS)
    .join('')
    .replace(/^\S*\s/, ' ');
  return `${keepsStart ? start : ''}…${keepsEnd ? end : ''}`;
}
