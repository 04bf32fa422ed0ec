import { diffArrays } from 'diff';
import type { Slot } from '../../models/maskedModel';
import type { Span } from '../../text/spans';
import { readingsOf } from '../inflection';
import type { Token } from '../tokens';
import { comparableTokensOf } from './plainForm';

/** More than the masked model reads. */
const CONTEXT_CHARACTERS = 100;
/** Beyond this a pair is not an edit, and the diff would be slow. */
const MAX_CHANGED_TOKENS = 60;
const ARTICLE_AT_END = /(?<![\p{L}'’-])an?(?= +$)/iu;

/** Some words replaced by others, in the original's context. */
export interface Change extends Slot {
  before: string;
  after: string;
  /** `left`, with "a" or "an" as the variant has it. */
  leftAfter: string;
}

export function slotAt(text: string, { start, end }: Span): Slot {
  const left = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
  const right = text.slice(end, end + CONTEXT_CHARACTERS);
  return {
    left: left.length < start ? left.replace(/^\S*\s/, '') : left,
    right: end + right.length < text.length ? right.replace(/\s\S*$/, '') : right,
  };
}

/** The "a" or "an" that `left` ends with. */
export function articleIn(left: string): (Span & { text: string }) | undefined {
  const match = ARTICLE_AT_END.exec(left);
  return match ? { text: match[0], start: match.index, end: match.index + match[0].length } : undefined;
}

export function withArticle(left: string, article: string | undefined): string {
  return article ? left.replace(ARTICLE_AT_END, article) : left;
}

/** How the words of two texts differ, leaving out what is only written another way. Undefined if too much does. */
export function changesBetween(original: string, variant: string): Change[] | undefined {
  const { from, to } = comparableTokensOf(original, variant);
  const parts = diffArrays(from, to, {
    comparator: (a, b) => a.key === b.key,
    maxEditLength: MAX_CHANGED_TOKENS,
  });
  if (!parts) return undefined;

  const runs: Run[] = [];
  let [fromIndex, toIndex] = [0, 0];
  let open: Run | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open)
      runs.push(
        (open = { from: { start: fromIndex, end: fromIndex }, to: { start: toIndex, end: toIndex } }),
      );
    if (!added) fromIndex += count;
    if (!removed) toIndex += count;
    if (open) [open.from.end, open.to.end] = [fromIndex, toIndex];
  }

  const spanOf = (tokens: Token[], { start, end }: Span) => ({
    start: tokens[start]?.start ?? 0,
    end: tokens[end - 1]?.end ?? 0,
  });
  const changeOf = (run: Run): Change => {
    const [old, fresh] = [spanOf(from, run.from), spanOf(to, run.to)];
    const slot = slotAt(original, old);
    return {
      ...slot,
      before: original.slice(old.start, old.end),
      after: variant.slice(fresh.start, fresh.end),
      leftAfter: withArticle(slot.left, articleIn(slotAt(variant, fresh).left)?.text),
    };
  };
  const isPhrase = (run: Run) => {
    const { before, after } = changeOf(run);
    return [before, after].every((words) => readingsOf(words.toLowerCase()).length > 0);
  };
  return runs
    .flatMap((run) => {
      const [removed, added] = [run.from.end - run.from.start, run.to.end - run.to.start];
      if (removed === 1 && added === 1) return run;
      // Words that only come or go are judged with a neighbour: "drags" to "drags on".
      const widened = [widen(run, 1, 0), widen(run, 0, 1)].filter(
        ({ from: span }) => span.start >= 0 && span.end <= from.length,
      );
      const phrase = [run, ...widened].find(isPhrase);
      if (phrase) return phrase;
      if (removed === 0 || added === 0) return widened.at(-1) ?? run;
      return removed === added
        ? Array.from({ length: added }, (_, index) => widen(run, -index, index + 1 - added))
        : run;
    })
    .map(changeOf);
}

/** The tokens of each text that differ, by their indexes. */
type Run = Record<'from' | 'to', Span>;

function widen({ from, to }: Run, left: number, right: number): Run {
  const wider = ({ start, end }: Span) => ({ start: start - left, end: end + right });
  return { from: wider(from), to: wider(to) };
}
