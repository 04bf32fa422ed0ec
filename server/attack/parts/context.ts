// What stands around an edit. A part reads only this much, however long the text is.
import { defined } from '../../errors';
import { slotAt } from '../../language/judge/changes';
import type { Slot } from '../../models/maskedModel';
import { spanAfter, type Variant, variantOf } from '../../text/edits';
import { overlaps, type Span } from '../../text/spans';
import type { Setting } from '../parts';

/** The surroundings of a span of the original, as `base` has them. An edit of the span itself is left out. */
export function slotIn(base: Variant, span: Span, { subject }: Setting): Slot {
  const others = base.edits.filter((edit) => !overlaps(edit, span));
  return slotAt(variantOf(subject.text, others).text, defined(spanAfter(span, others)));
}

/** With at most this many words on each side. */
export function narrowed({ left, right }: Slot, before: number, after: number): Slot {
  return {
    left: left
      .split(/(?<=\s)(?=\S)/)
      .slice(-before)
      .join(''),
    right: right
      .split(/(?<=\S)(?=\s)/)
      .slice(0, after)
      .join(''),
  };
}

/** The slot of a span within `filling`. */
export function slotWithin({ left, right }: Slot, filling: string, { start, end }: Span): Slot {
  return { left: left + filling.slice(0, start), right: filling.slice(end) + right };
}
