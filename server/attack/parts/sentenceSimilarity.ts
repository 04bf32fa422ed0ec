// The sentence model's cosine between the original and the same with edits.
import { defined } from '../../errors';
import type { SentenceModel } from '../../models/sentenceModel';
import { addScaled, cosine } from '../../numbers';
import type { Replacement } from '../../text/edits';
import { passagesOf } from '../../text/passages';
import { overlaps, type Span, splitAt } from '../../text/spans';
import type { Setting } from '../parts';
import { perSearch } from './memory';

/** A longer text goes by the mean of its passages, so an edit costs one short run and none is beyond the model's reach. */
const MAX_WHOLE_CHARACTERS = 400;

const models = perSearch<Promise<SentenceModel>>();
const embeddings = perSearch<Promise<Float32Array>>();
const windows = perSearch<Span>();
const similarities = perSearch<Promise<number>>();
const wholes = perSearch<Promise<{ passages: Span[]; total: Float32Array }>>();

export async function wholeSimilarity(edits: readonly Replacement[], setting: Setting): Promise<number> {
  const { passages, total } = await wholes(setting, '', () => embedPassages(setting));
  const { text } = setting.subject;
  const edited = total.slice();
  const changes = passages
    .filter((passage) => edits.some((edit) => touches(edit, passage)))
    .map(async (passage) => ({
      weight: passage.end - passage.start,
      vectors: await Promise.all([
        embedKept(text.slice(passage.start, passage.end), setting),
        embed(withEdits(text, passage, edits), setting),
      ]),
    }));
  for (const { weight, vectors } of await Promise.all(changes)) {
    addScaled(edited, vectors[0], -weight);
    addScaled(edited, vectors[1], weight);
  }
  return cosine(total, edited);
}

/** Of the `size` words around `edit`, with all of `edits` that fall among them. */
export function similarityAround(
  edit: Span,
  size: number,
  edits: readonly Replacement[],
  setting: Setting,
): Promise<number> {
  const { text } = setting.subject;
  const window = windows(setting, `${edit.start} ${edit.end} ${size}`, () =>
    windowAround(edit, size, setting),
  );
  const edited = withEdits(text, window, edits);
  return similarities(setting, `${window.start} ${window.end} ${edited}`, async () =>
    cosine(
      ...(await Promise.all([
        embedKept(text.slice(window.start, window.end), setting),
        embed(edited, setting),
      ])),
    ),
  );
}

/** It slides inwards at the ends of the text. */
function windowAround(edit: Span, size: number, { words, subject }: Setting): Span {
  const middle = words.findLastIndex(({ start }) => start <= edit.start);
  const first = Math.max(0, Math.min(middle - Math.floor(size / 2), words.length - size));
  const last = first + size - 1;
  return {
    start: first === 0 ? 0 : defined(words[first]).start,
    end: last >= words.length - 1 ? subject.text.length : Math.max(edit.end, defined(words[last]).end),
  };
}

async function embedPassages(setting: Setting) {
  const { text } = setting.subject;
  const passages = text.length > MAX_WHOLE_CHARACTERS ? passagesOf(text) : [{ start: 0, end: text.length }];
  const total = new Float32Array((await modelOf(setting)).width);
  const vectors = await Promise.all(
    passages.map(({ start, end }) => embedKept(text.slice(start, end), setting)),
  );
  passages.forEach(({ start, end }, index) => {
    addScaled(total, defined(vectors[index]), end - start);
  });
  return { passages, total };
}

function touches(edit: Span, span: Span): boolean {
  return (
    overlaps(edit, span) || (edit.start === edit.end && span.start <= edit.start && edit.end <= span.end)
  );
}

/** That span of the text, with the edits that reach into it. */
function withEdits(text: string, span: Span, edits: readonly Replacement[]): string {
  const inside = edits
    .filter((edit) => touches(edit, span))
    .map((edit) => ({ ...edit, start: Math.max(0, edit.start - span.start), end: edit.end - span.start }));
  return splitAt(text.slice(span.start, span.end), inside)
    .map((piece) => piece.span?.replacement ?? piece.text)
    .join('');
}

function modelOf(setting: Setting): Promise<SentenceModel> {
  return models(setting, '', () => setting.language.sentenceModel());
}

async function embed(text: string, setting: Setting): Promise<Float32Array> {
  return defined((await (await modelOf(setting)).embed([text], setting))[0]);
}

/** For a part of the original, which every candidate is compared with. */
function embedKept(text: string, setting: Setting): Promise<Float32Array> {
  return embeddings(setting, text, () => embed(text, setting));
}
