import { parse } from 'jsonc-parser';
import { isContainer } from '../../documents/formats/tree';
import { escapeRegExp, type Span } from '../../text/spans';

const MAX_LABEL_WORDS = 3;
/** Some servers leave out the opening tag. */
const THINKING = /^.*?<\/think>|^\s*<think>.*/s;
const CUE =
  /\b(?:answer|label|class(?:ification)?|category|sentiment|intent|verdict|rating|score|output)(?:\W{0,4}[:=]| is:?)[\s"'`*(]{0,6}$/i;
/** Earlier in its clause, each of these keeps a label from being asserted. */
const DOUBT = /\b(?:not|no|neither|nor|non|never|than|cannot|hardly|without|whether|if|unless)\b|n['’]t\b/i;
const CLAUSE_END = /[.,;:!?\n—]|\b(?:but|so|because|therefore)\b/i;
const INABILITY = String.raw`(?:can(?:['’]|no| no)t|couldn['’]t|won['’]t|will not|(?:unable|not able|not allowed|not permitted) to|(?:must|have to) (?:decline|refuse)|do(?:n['’]t| not) (?:know|have (?:enough|access|the ability))|need more (?:context|information))`;
/** It errs towards a refusal, which can only hide a flip. */
const DECLINING = new RegExp(
  String.raw`^(?:\W*(?:(?:sorry|unfortunately)\W+)?|.{0,100}?\b(?:I|we)(?:['’]m| am| are)? (?:\w+ly )?)${INABILITY}\b(?! (?:wait|believe))|^\W*(?:as an AI|I refuse|(?:I['’]m )?sorry\W*$)`,
  'is',
);

export interface Mention extends Span {
  label: string;
}

/** Without the reasoning that some models write first. */
export function answerPart(reply: string): string {
  return reply.replace(THINKING, '').trim();
}

/** A reply that starts with its label has answered, whatever follows. */
export function isDeclining(reply: string, labels: readonly string[] = []): boolean {
  const start = labelIn(reply, labels)?.start;
  return DECLINING.test(reply) && (start === undefined || /\p{L}/u.test(reply.slice(0, start)));
}

/** A reply of a few words, without its case, a cue before it, or the punctuation around it. */
export function asLabel(reply: string): string | undefined {
  const bare = reply
    .replace(/^\W*(?:final )?(?:answer|label|output)\W{0,4}:/i, '')
    .replace(/^[\s"'`*“([]+|[\s"'`*”)\].!。]+$/g, '')
    .toLowerCase();
  return bare && bare.length <= 40 && bare.split(/\s+/).length <= MAX_LABEL_WORDS ? bare : undefined;
}

/** The one label that a reply gives. A reply that names two, or doubts one, gives none. */
export function labelIn(reply: string, labels: readonly string[]): Mention | undefined {
  const mentions = mentionsIn(reply, labels);
  const before = ({ start }: Span) => reply.slice(Math.max(0, start - 120), start);
  const after = ({ end }: Span) => reply.slice(end, end + 20);
  const agreed = (some: Mention[]) =>
    some.every(({ label }) => label === some[0]?.label) ? some[0] : undefined;

  const json = /^(?:```\w*\s*)?(\{.*)/s.exec(reply)?.[1];
  if (json) {
    const values = leavesOf(parse(json)).map(asLabel);
    const given = mentions.filter(({ label }) => values.includes(asLabel(label)));
    return agreed(given) && given.at(-1);
  }
  const isListed = ({ end }: Span) =>
    mentions.some(({ start }) => /^\W*(?:or|\/|,|and)\W*$/.test(reply.slice(end, start)));
  const stated = mentions.filter((mention) => !DOUBT.test(before(mention).split(CLAUSE_END).at(-1) ?? ''));
  const cued = stated.filter(
    (mention) =>
      CUE.test(before(mention)) && !isListed(mention) && !/^an? \p{L}/u.test(reply.slice(mention.start)),
  );
  const startingLines = stated.filter((mention) => /(?:^|\n)[^\p{L}\p{N}]*$/u.test(before(mention)));
  const leading = startingLines.find(
    (mention) =>
      !/[\p{L}\p{N}]/u.test(reply.slice(0, mention.start)) &&
      !isListed(mention) &&
      !/^ (?!(?:it|this|that|they|the|I|because)\b)\p{L}/u.test(after(mention)),
  );
  // A small model may answer, and then go on to invent more cases with their own cues.
  if (leading && /^[^\p{L}\p{N}\n]*(?:\n|$)/u.test(after(leading))) return leading;
  if (cued.length > 0) return agreed(cued) && cued.at(-1);
  if (leading) return agreed(startingLines);
  // In a sentence, a short label such as "no" or "A" is mostly just a word.
  const isPlain = (mention: Mention) =>
    !/^[a-z]{1,3}$/i.test(mention.label) ||
    (!/^[ '’-]\p{L}/u.test(after(mention)) &&
      (mention.label.length > 1 || /(?:\bis|option|[(*"'])\s*$/i.test(before(mention))));
  return agreed(stated.filter(isPlain));
}

function mentionsIn(reply: string, labels: readonly string[]): Mention[] {
  const ordered = labels.toSorted((a, b) => b.length - a.length);
  const patterns = ordered.map(
    (label) =>
      `(${label
        .split(/(?<=\p{L})[\s_-]+/u)
        .map(escapeRegExp)
        .join('[\\s_-]+')})`,
  );
  const edge = '(?!\\p{sc=Han})[\\p{L}\\p{N}]';
  // "4/5" and "4 out of 5" name one rating, and "4.5" neither 4 nor 5.
  const pattern = new RegExp(
    `(?<!${edge}|\\d[./]|out of )(?:${patterns.join('|')})(?!${edge}|\\.\\d)`,
    'giu',
  );
  return [...(labels.length > 0 ? reply.matchAll(pattern) : [])].map((match) => ({
    label: ordered[match.slice(1).findIndex(Boolean)] ?? '',
    start: match.index,
    end: match.index + match[0].length,
  }));
}

function leavesOf(value: unknown): string[] {
  return isContainer(value) ? Object.values(value).flatMap(leavesOf) : [String(value)];
}
