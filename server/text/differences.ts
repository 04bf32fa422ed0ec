import { diffArrays } from 'diff';
import type { Replacement } from './edits';
import { type Span, spansOf } from './spans';

/** A word, or any other character but a space. Chinese has no spaces to tell its words by. */
const PIECE = /(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+(?:['’]\p{L}+)?|\S/gu;

/** The runs of words to replace, for `before` to become `after`. `offset` is where `before` starts. */
export function editsBetween(before: string, after: string, offset = 0): Replacement[] {
  const [old, fresh] = [spansOf(before, PIECE), spansOf(after, PIECE)];
  const textsOf = (text: string, spans: Span[]) => spans.map(({ start, end }) => text.slice(start, end));
  const edits: Replacement[] = [];
  let [from, to] = [0, 0];
  /** Settles what stands before the pieces at these places, which both texts share. */
  const reach = (own: Span, its: Span) => {
    const [gone, come] = [before.slice(from, own.start), after.slice(to, its.start)];
    const lead = Number(gone.startsWith(' ') && come.startsWith(' '));
    const tail = Number(gone.slice(lead).endsWith(' ') && come.slice(lead).endsWith(' '));
    const replacement = come.slice(lead, come.length - tail);
    if (gone !== come)
      edits.push({ start: offset + from + lead, end: offset + own.start - tail, replacement });
    [from, to] = [own.end, its.end];
  };
  const [olds, freshes] = [old.values(), fresh.values()];
  for (const { added, removed, count } of diffArrays(textsOf(before, old), textsOf(after, fresh))) {
    for (let step = 0; step < count; step++) {
      const [own, its] = [added ? undefined : olds.next().value, removed ? undefined : freshes.next().value];
      if (own && its) reach(own, its);
    }
  }
  const endOf = ({ length }: string) => ({ start: length, end: length });
  reach(endOf(before), endOf(after));
  return edits;
}
