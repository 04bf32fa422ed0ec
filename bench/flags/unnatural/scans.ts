import { scan, type ScannedWord, withLineBreaks } from '../../../server/analyses/flags/unnatural/scan';
import type { MaskedModel } from '../../../server/models/maskedModel';
import { wordsOf } from '../../../server/text/words';
import type { Text } from './texts';

export interface ScannedText extends Text {
  words: (ScannedWord & { isForeign: boolean })[];
}

/** Marks each word that the original lacks. */
export async function scanText(masked: MaskedModel, sample: Text): Promise<ScannedText> {
  const own = new Set(wordsOf(withLineBreaks(sample.original)).map(({ text }) => text.toLowerCase()));
  const words = await scan(masked, withLineBreaks(sample.text), {});
  return {
    ...sample,
    words: words.map((word) => ({ ...word, isForeign: !own.has(word.text.toLowerCase()) })),
  };
}
