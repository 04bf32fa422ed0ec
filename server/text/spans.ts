/** A stretch of a string, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: match }) => ({
    start: index,
    end: index + match.length,
  }));
}

/** Cuts `text` at the edges of `spans`, which are in order and apart. A piece inside a span carries it. */
export function splitAt<S extends Span>(text: string, spans: readonly S[]): { text: string; span?: S }[] {
  const pieces: { text: string; span?: S }[] = [];
  let position = 0;
  for (const span of spans) {
    pieces.push({ text: text.slice(position, span.start) }, { text: text.slice(span.start, span.end), span });
    position = span.end;
  }
  return [...pieces, { text: text.slice(position) }];
}
