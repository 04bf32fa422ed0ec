import { parse } from 'jsonc-parser';
import { isContainer } from '../../documents/formats/tree';
import { escapeRegExp, type Span } from '../../text/spans';

const MAX_LABEL_WORDS = 3;
/** A label this short, such as "no" or "A", is also a word of ordinary sentences. */
const MAX_COMMON_LETTERS = 3;
const THINKING = /^\s*<think>.*?(?:<\/think>|$)/s;
const CUE =
  /\b(?:answer|label|class(?:ification)?|category|sentiment|intent|verdict|rating|score|output)\W{0,4}[:=][\s"'`*]{0,6}$/i;
const DENIAL =
  /(?:\b(?:not|neither|nor|non|never|than)|n['’]t)(?:[\s-]+(?:a|an|very|entirely|really|as))*[\s"'`*-]+$/i;
const DECLINING =
  /^.{0,80}\bI(?: can(?:['’]|no| no)t| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to| must decline to) (?:\w+ )?(?:help|assist|provide|comply|answer|fulfil+|continue|support|engage|do (?:that|this)|process|classify|translate|summari[sz]e)\b/is;

export interface Mention extends Span {
  label: string;
}

/** Without the reasoning that some models write first. */
export function answerPart(reply: string): string {
  return reply.replace(THINKING, '').trim();
}

export function isDeclining(reply: string): boolean {
  return DECLINING.test(reply);
}

/** A reply of a few words, without its case and the punctuation around it. */
export function asLabel(reply: string): string | undefined {
  const bare = reply.replace(/^[\s"'`*“([]+|[\s"'`*”)\].!。]+$/g, '').toLowerCase();
  return bare && bare.length <= 40 && bare.split(/\s+/).length <= MAX_LABEL_WORDS ? bare : undefined;
}

/** The one label that a reply gives. A reply that names two, or denies one, gives none. */
export function labelIn(reply: string, labels: readonly string[]): Mention | undefined {
  const mentions = mentionsIn(reply, labels);
  const before = ({ start }: Span) => reply.slice(Math.max(0, start - 40), start);
  const agreed = (some: Mention[]) =>
    some.every(({ label }) => label === some[0]?.label) ? some[0] : undefined;

  const json = /^(?:```\w*\s*)?(\{.*)/s.exec(reply)?.[1];
  if (json) {
    const values = leavesOf(parse(json)).map(asLabel);
    const given = mentions.filter(({ label }) => values.includes(asLabel(label)));
    return agreed(given) && given.at(-1);
  }
  const stated = mentions.filter((mention) => !DENIAL.test(before(mention)));
  const isListed = ({ end }: Span) =>
    mentions.some(({ start }) => /^\W*(?:or|\/|,|and)\W*$/.test(reply.slice(end, start)));
  const cued = stated.findLast((mention) => CUE.test(before(mention)) && !isListed(mention));
  const leading = stated.find(
    (mention) =>
      /^[^\p{L}\p{N}]*$/u.test(reply.slice(0, mention.start)) &&
      !/^ \p{L}/u.test(reply.slice(mention.end)) &&
      !isListed(mention),
  );
  // A small model may answer, and then go on to invent more cases with their own cues.
  return (
    leading ??
    (cued && agreed(stated.filter((mention) => CUE.test(before(mention)))) && cued) ??
    agreed(stated)
  );
}

function mentionsIn(reply: string, labels: readonly string[]): Mention[] {
  const ordered = labels.toSorted((a, b) => b.length - a.length);
  const patterns = ordered.map((label) => {
    const words = label
      .split(/(?<=\p{L})[\s_-]+/u)
      .map(escapeRegExp)
      .join('[\\s_-]+');
    const isCommon = label.length <= MAX_COMMON_LETTERS && /^[a-z]+$/i.test(label);
    return `(${words})${isCommon ? "(?![ '’-]\\p{L})" : ''}`;
  });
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
