// What a rule does to a text, and the rules that one edit suggests.
import type { Proposal } from '../../attack/parts';
import { REWRITES } from '../../attack/rewrites';
import { slotAt } from '../../language/judge/changes';
import { tag } from '../../language/tagger';
import type { PartOfSpeech } from '../../language/wordnet';
import type { Subject } from '../../models/model';
import { spansOfTerm } from '../../text/protectedSpans';
import { Random } from '../../text/random';
import { overlaps, type Span } from '../../text/spans';
import { type Swap, swapOf } from '../../text/swaps';
import { fittingReplacement } from '../explain/fittingReplacement';

/** Where a word must stand for a rule to apply. At most one is given. */
export interface Context {
  previous?: string;
  next?: string;
  pos?: PartOfSpeech;
}

/** `from` and `to` are in lower case. `from` is empty for an addition, or a change to the whole text. */
export interface Pattern extends Context {
  kind: string;
  from: string;
  to: string;
}

const PART_NAMES: Record<PartOfSpeech, string> = {
  n: 'a noun',
  v: 'a verb',
  a: 'an adjective',
  r: 'an adverb',
};
const PLACES: Record<string, string> = { 'lead-in': ' at the start', 'trailing-clause': ' at the end' };

/** A change of form knows where it fits, so it is applied by what made it. Any other edit is one wording for another. */
function rewriteOf(kind: string) {
  return kind === 'name' ? undefined : REWRITES.find((rewrite) => rewrite.kind === kind);
}

export function isChangeOfForm({ kind }: Pattern): boolean {
  return !!rewriteOf(kind);
}

/** One word or phrase for another, such as `movie → film`. */
export function isRewording({ kind }: Pattern): boolean {
  return kind === 'synonym' || kind === 'phrase';
}

export function patternOf(text: string, edit: Proposal): Pattern {
  const [from, to] = wordingsOf(text, edit);
  return { kind: edit.kind, from, to };
}

function wordingsOf(text: string, edit: Proposal): Swap {
  const { kind, start, end, replacement } = edit;
  if (kind === 'case') {
    if (replacement === text.toLowerCase()) return ['', 'all in lower case'];
    return ['', replacement === text.toUpperCase() ? 'all in capitals' : 'a capital first letter'];
  }
  const [from, to] = swapOf(text, edit);
  if (from) return [from, to];
  // The marks around an addition depend on the text.
  if (rewriteOf(kind)) return ['', to.replace(/^[,:. ]+|[,:. ]+$/g, '') || to];
  return [text.slice(start, end).toLowerCase(), replacement.toLowerCase()];
}

export function keyOf({ kind, from, to, previous, next, pos }: Pattern): string {
  return JSON.stringify([rewriteOf(kind) && kind, from, to, previous, next, pos]);
}

export function withoutContext({ kind, from, to }: Pattern): Pattern {
  return { kind, from, to };
}

/** Such as `movie → film`, or `+ anyway at the start`. */
export function nameOf({ kind, from, to, previous, next, pos }: Pattern): string {
  if (kind === 'case') return to;
  if (!from) return `+ “${to}”${PLACES[kind] ?? ''}`;
  const shown = (words: string) =>
    /\p{L}/u.test(words)
      ? [previous, words, next].filter(Boolean).join(' ')
      : words
        ? `“${words}”`
        : 'nothing';
  return `${shown(from)} → ${shown(to)}${pos ? `, as ${PART_NAMES[pos]}` : ''}`;
}

/** The edit's pattern, held to the word before it, to the word after it, or to its part of speech. */
export async function narrowerPatternsOf(text: string, edit: Proposal): Promise<Pattern[]> {
  const pattern = patternOf(text, edit);
  const span = !rewriteOf(edit.kind) && spansOfTerm(text, pattern.from).find((each) => overlaps(each, edit));
  if (!span) return [];
  const { previous, next } = neighboursOf(text, span);
  const pos = await partOfSpeechAt(text, span);
  return [previous && { previous }, next && { next }, pos && { pos }].flatMap((context) =>
    context ? { ...pattern, ...context } : [],
  );
}

function neighboursOf(text: string, span: Span): Context {
  const { left, right } = slotAt(text, span);
  return {
    previous: /([\p{L}'’]+) $/u.exec(left)?.[1]?.toLowerCase(),
    next: /^ ([\p{L}'’]+)/u.exec(right)?.[1]?.toLowerCase(),
  };
}

async function partOfSpeechAt(text: string, { start, end }: Span): Promise<PartOfSpeech | undefined> {
  return (await tag(text.slice(0, start), text.slice(start, end), text.slice(end))).pos;
}

/** Gives the edit that a pattern makes at its first open place in the subject's text, if there is one. */
export function applierFor(subject: Subject, isOpen: (span: Span) => boolean) {
  const { text } = subject;
  const lowerCase = text.toLowerCase();
  const rewritten = new Map<string, Proposal[]>();
  return async (pattern: Pattern): Promise<Proposal | undefined> => {
    const { kind, from, to, previous, next, pos } = pattern;
    const rewrite = rewriteOf(kind);
    if (rewrite) {
      if (!rewritten.has(kind)) {
        const changes = await rewrite.propose(text, { subject, prediction: '', random: new Random(0, text) });
        const isChange = ({ start, end, replacement }: Proposal) => text.slice(start, end) !== replacement;
        rewritten.set(kind, changes.map((change) => ({ ...change, kind })).filter(isChange));
      }
      return rewritten
        .get(kind)
        ?.find((edit) => isOpen(edit) && keyOf(patternOf(text, edit)) === keyOf(pattern));
    }
    for (const span of lowerCase.includes(from) ? spansOfTerm(text, from) : []) {
      const near = neighboursOf(text, span);
      const { left, right } = slotAt(text, span);
      const isPartOfWord = /\p{L}[-'’]$/u.test(left) || /^[-'’]\p{L}/u.test(right);
      if (isPartOfWord || !isOpen(span)) continue;
      if ((previous && previous !== near.previous) || (next && next !== near.next)) continue;
      if (!pos || pos === (await partOfSpeechAt(text, span)))
        return { ...fittingReplacement(text, span, to), kind };
    }
    return undefined;
  };
}
