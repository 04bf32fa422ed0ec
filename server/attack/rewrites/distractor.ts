import { distractorsFor } from '../../language/distractors';
import { partnerOf } from '../../models/model';
import type { Rewrite } from '../parts';

/** Each costs two readings of the whole context. */
const MAX_SENTENCES = 8;

/** A sentence after a question's context, or before it, that looks like the answer and is none. */
export const distractor: Rewrite = {
  kind: 'distractor',
  async propose(context, { subject, prediction: answer, random }) {
    const question = partnerOf(subject)?.text ?? '';
    const { length } = context.trimEnd();
    const stop = /[\p{L}\p{N}]$/u.test(context.slice(0, length)) ? '.' : '';
    const sentences = await distractorsFor({ question, context, answer }, random);
    return sentences.slice(0, MAX_SENTENCES).flatMap((sentence) => [
      { start: length, end: length, replacement: `${stop} ${sentence}` },
      { start: 0, end: 0, replacement: `${sentence} ` },
    ]);
  },
};
