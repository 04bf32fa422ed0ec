import { slotAt } from '../../language/judge/changes';
import { nameKindOf } from '../../language/judge/refusals';
import { NAMES } from '../../language/phrases';
import { compoundsOf } from '../../text/words';
import type { Rewrite } from '../parts';

/** Tagging is slow, and a model reads little further. */
const MAX_WORDS = 500;

/** A first name, a city or a country, for another. One that comes up twice stays, or the text would contradict itself. */
export const name: Rewrite = {
  kind: 'name',
  async propose(text) {
    const words = compoundsOf(text).slice(0, MAX_WORDS);
    const proposals = [];
    for (const { text: before, start, end } of words) {
      if (words.filter((word) => word.text === before).length > 1) continue;
      const kind = await nameKindOf({ ...slotAt(text, { start, end }), before });
      for (const other of kind ? NAMES[kind] : []) {
        proposals.push({ start, end, replacement: /^\p{Ll}/u.test(before) ? other.toLowerCase() : other });
      }
    }
    return proposals;
  },
};
