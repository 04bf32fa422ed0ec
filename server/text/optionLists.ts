import { type Span, spansOf } from './spans';

const ITEM =
  /"[^"\n]{1,40}"|'[^'\n]{1,40}'|`[^`\n]{1,40}`|“[^”\n]{1,40}”|(?<![\p{L}\p{N}_-])(?!or\b)[\p{L}\p{N}_-]{1,40}/gu;
const JOINT = /^(?:,? or |, ?| ?[/|] ?)$/i;

/** The choices that a text offers in a row, as in "positive, neutral or negative". Their spans leave out quotes. */
export function optionListsIn(text: string): Span[][] {
  const lists: { items: Span[]; isChoice: boolean }[] = [];
  let end = -1;
  for (const item of spansOf(text, ITEM)) {
    const gap = end < 0 ? '' : text.slice(end, item.start);
    if (!JOINT.test(gap))
      lists.push({
        items: [],
        isChoice: /(?::|\bof|[[(])\s*$/.test(text.slice(Math.max(0, item.start - 8), item.start)),
      });
    const list = lists[lists.length - 1];
    const quote = Number(/["'`“]/.test(text.charAt(item.start)));
    list?.items.push({ start: item.start + quote, end: item.end - quote });
    if (list && JOINT.test(gap)) list.isChoice ||= /or|[/|]/i.test(gap);
    // Nothing follows the item after "or".
    end = /or/i.test(gap) && JOINT.test(gap) && !/^ or /i.test(text.slice(item.end)) ? -1 : item.end;
  }
  return lists.filter(({ items, isChoice }) => isChoice && items.length > 1).map(({ items }) => items);
}
