import type { TypoSensitivity, WordSensitivity } from '../../server/analyses/typoSensitivity';
import { percent, plural, sum } from '../../server/numbers';
import { splitAt } from '../../server/text/spans';
import { type Child, element, note, quotation } from './dom';

export function heatMapView(text: string, { words, flipRate }: TypoSensitivity): Child[] {
  if (words.length === 0) return [note('There is no word to mistype, or no flip would count.')];
  const tried = plural(sum(words.map((word) => word.tried)), 'sampled slip');
  return [
    quotation(
      ...splitAt(text, words).map((piece) => (piece.span ? wordView(piece.text, piece.span) : piece.text)),
    ),
    note(
      flipRate > 0
        ? `${percent(flipRate)} of ${tried} change the answer. Each figure is the share for one word.`
        : `None of ${tried} changes the answer.`,
    ),
  ];
}

/** The share is written out as well, so that colour is not the only sign. */
function wordView(text: string, { tried, flips }: WordSensitivity): HTMLElement {
  const word = element(
    'span',
    flips > 0 ? 'word hot' : 'word',
    text,
    flips > 0 && element('sub', '', percent(flips / tried)),
  );
  word.style.setProperty('--heat', String(flips / tried));
  word.title = `${flips} of ${plural(tried, 'slip')} in this word flip the answer`;
  return word;
}
