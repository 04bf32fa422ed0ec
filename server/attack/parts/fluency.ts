// How much less likely an edit makes a text, by the masked language model.
import { lazy } from '../../collections';
import { MASK, type MaskedModel, type Slot } from '../../models/maskedModel';
import { peak } from '../../numbers';
import { compoundsOf } from '../../text/words';
import type { Setting } from '../parts';
import { slotWithin } from './context';
import { perSearch } from './memory';

/** The model scores a word's first piece. Each further one is taken to cost this much log-probability, which saves a run. */
const COST_OF_PIECE = 2;

const models = perSearch<Promise<MaskedModel>>();

/** Asked for once, since each asking looks for the checkpoint. */
export function maskedModelOf(setting: Setting): Promise<MaskedModel> {
  return models(setting, '', () => setting.language.maskedModel());
}

/** The log-probability that a replacement of `before` loses. One run of the model serves all swaps of one word. */
export function dropsAt(slot: Slot, before: string, setting: Setting): (after: string) => Promise<number> {
  const fits = lazy(() => fitsIn(slot, setting));
  const oldFit = lazy(async () => (await fits())(before));
  const oldNeighbours = lazy(() => neighbourFits(slot, before, setting));
  return async (after) => {
    if ([before, after].every((words) => /^\S+$/.test(words)))
      return (await oldFit()) - (await (await fits())(after));
    // Wordings of different lengths cannot be compared in one slot, but the words beside them can.
    const [olds, freshes] = await Promise.all([oldNeighbours(), neighbourFits(slot, after, setting)]);
    return peak(olds.map((old, side) => old - (freshes[side] ?? old)));
  };
}

/** The log-probability of any word in the slot. */
async function fitsIn(slot: Slot, setting: Setting): Promise<(word: string) => Promise<number>> {
  const masked = await maskedModelOf(setting);
  const reading = await masked.read(slot, MASK, setting);
  return async (word) => {
    const [first, ...rest] = (await masked.piecesOf([word])).flat();
    // The model cannot see an invisible character, so it loses nothing by one.
    return first === undefined ? 0 : reading.guess(first) - COST_OF_PIECE * rest.length;
  };
}

/** Those of the word before `filling` and the word after it, where there are such. */
function neighbourFits({ left, right }: Slot, filling: string, setting: Setting): Promise<number[]> {
  const [previous, next] = [compoundsOf(left).at(-1), compoundsOf(right)[0]];
  const sides = [
    previous && {
      word: previous.text,
      slot: slotWithin({ left: '', right: filling + right }, left, previous),
    },
    next && { word: next.text, slot: slotWithin({ left: left + filling, right: '' }, right, next) },
  ].filter((side) => !!side);
  return Promise.all(sides.map(async ({ word, slot }) => (await fitsIn(slot, setting))(word)));
}
