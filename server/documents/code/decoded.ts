import { overlaps, type Span } from '../../text/spans';
import { shifted, spanOfUnits, unitsAt } from '../cells';
import type { Entity } from '../records';
import { entitiesWithin } from '../selection';

/** A text without the syntax that it was written in. */
export interface Decoded {
  text: string;
  /** The source span of each UTF-16 unit of `text`. */
  units: Span[];
  /** Spans of `text` that are never edited. */
  entities: Entity[];
}

/** A match of `pattern` stands for `meaningOf` it, and all else for itself. */
export interface Escapes {
  pattern: RegExp;
  meaningOf: (escape: string) => string;
}

export function decode(source: string, span: Span, escapes?: Escapes): Decoded {
  const written = source.slice(span.start, span.end);
  if (!escapes) return { text: written, units: unitsAt(source, span), entities: [] };
  const { pattern, meaningOf } = escapes;
  const units = unitsAt(source, span, pattern, (escape) => meaningOf(escape).length);
  return { text: written.replace(pattern, meaningOf), units, entities: [] };
}

/** Decodes `span`, but for the `exceptions`, which are in order and apart, and bring their own meaning. */
export function decodeAround(
  source: string,
  span: Span,
  exceptions: (Span & { meaning?: Decoded })[],
  escapes?: Escapes,
): Decoded {
  const parts: Decoded[] = [];
  let position = span.start;
  for (const { start, end, meaning } of exceptions) {
    parts.push(decode(source, { start: position, end: start }, escapes));
    if (meaning) parts.push(meaning);
    position = end;
  }
  return joined([...parts, decode(source, { start: position, end: span.end }, escapes)]);
}

export function asEntity(decoded: Decoded, type: string): Decoded {
  return { ...decoded, entities: [{ type, start: 0, end: decoded.text.length }] };
}

export function joined(parts: Decoded[]): Decoded {
  let text = '';
  const entities: Entity[] = [];
  for (const part of parts) {
    for (const entity of part.entities) entities.push(shifted(entity, text.length));
    text += part.text;
  }
  return { text, units: parts.flatMap(({ units }) => units), entities };
}

export function sliced({ text, units, entities }: Decoded, part: Span): Decoded {
  return {
    text: text.slice(part.start, part.end),
    units: units.slice(part.start, part.end),
    entities: entitiesWithin(entities, part),
  };
}

/** Which part of the text a span of the source stands for. A cursor stays a cursor. */
export function spanInText({ units }: Decoded, inSource: Span): Span {
  const next = units.findIndex(({ end }) => end > inSource.start);
  const start = next < 0 ? units.length : next;
  if (inSource.start === inSource.end) return { start, end: start };
  return { start, end: Math.max(start, units.findLastIndex((unit) => overlaps(unit, inSource)) + 1) };
}

/** Places `inner`, which was read from the text of `outer`, in the source of `outer`. */
export function placedIn(outer: Decoded, inner: Decoded): Decoded {
  return { ...inner, units: inner.units.map((unit) => spanOfUnits(outer.units, unit)) };
}
