import type { Span } from '../../text/spans';

/** One place in a text that may be malformed. */
export interface Suspicion extends Span {
  /** The logarithm of how much likelier it is in a malformed text than in a sound one. */
  evidence: number;
  reason: string;
  replacement?: string;
}

const MAX_QUOTED = 40;

export function quoted(text: string): string {
  const characters = Array.from(text);
  return `"${characters.slice(0, MAX_QUOTED).join('')}${characters.length > MAX_QUOTED ? '…' : ''}"`;
}

export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** With spaces in place of `spans`, so that offsets hold. */
export function blanked(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  const units = text.split('');
  for (const { start, end } of spans) units.fill(' ', start, end);
  return units.join('');
}
