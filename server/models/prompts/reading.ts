import { indexOfLargest, logSumExp } from '../../numbers';
import { failedCheck } from '../../text/checks';
import { quoted } from '../external/transport';
import { FAILS, NO_ANSWER, PASSES } from '../labelNames';
import { type ModelOutput, outputOf, saidIn, type Subject } from '../model';
import type { Reply } from '../writer';
import { answerPart, asLabel, isDeclining, labelIn } from './replies';
import type { Scheme } from './scheme';

/** How far, in logits, a label that a server does not list is taken to be behind the last that it does. */
const UNLISTED_GAP = 2;

export function unanswered(reason: string, reply?: string): ModelOutput {
  return { kind: 'label', label: NO_ANSWER, refusal: { reason }, ...(reply && { reply }) };
}

/** A local model writes on past a prompt file's stop sequences. */
export function untilStop(reply: Reply, stop: readonly string[] = []): Reply {
  const end = Math.min(...stop.map((sequence) => reply.text.indexOf(sequence)).filter((index) => index >= 0));
  return end < Infinity ? { ...reply, text: reply.text.slice(0, end), isCut: false } : reply;
}

/** What a reply amounts to. `isOwnLimit`: the limit on its length is the user's, so a cut reply is what they get too. */
export function outputFrom(
  { text, fault, isCut }: Reply,
  { kind, labels }: Scheme,
  { text: input = '', checks = [] }: Partial<Subject>,
  isOwnLimit: boolean,
): ModelOutput {
  const reply = answerPart(text);
  const tooShort = 'The reply was cut off before its answer. Raise "maxReplyTokens".';
  if (fault !== undefined) return unanswered(fault, reply);
  if (!reply) return unanswered(isCut ? tooShort : 'The reply was empty.');
  const failed = failedCheck(checks, reply);
  // A case may expect a refusal, and a summary may repeat "we cannot" from its source.
  const isEcho = kind === 'text' && isDeclining(input);
  if (!isEcho && isDeclining(reply, labels) && (checks.length === 0 || failed !== undefined))
    return unanswered(`The model declined: ${quoted(reply)}`, reply);
  if (kind === 'text') return { kind, text: reply };

  // An unfinished sentence may be on its way to another label.
  const finished = isCut && !isOwnLimit ? reply.replace(/[^.!?,;\n]*$/, '') : reply;
  const label = kind === 'words' ? wordsIn(finished, labels) : labelIn(finished, labels)?.label;
  if (isCut && !isOwnLimit && (failed !== undefined || (!label && kind !== 'checks')))
    return unanswered(tooShort, reply);
  if (label === undefined && failed === undefined && kind !== 'checks')
    return unanswered(`The reply names no single label: ${quoted(reply)}`, reply);
  return {
    kind: 'label',
    label: label ?? (failed === undefined ? PASSES : FAILS),
    reply,
    ...(failed !== undefined && { failed }),
  };
}

/** "It is Paris" and "Paris, France" give the same answer as a `known` "Paris". */
function wordsIn(reply: string, known: readonly string[]): string | undefined {
  const own = asLabel(reply);
  return labelIn(reply, known)?.label ?? known.find((label) => own && labelIn(label, [own])) ?? own;
}

/** The label with its scores, unless they favour another: what was written is the answer. */
export function withScores(output: ModelOutput, labels: string[], logits: number[] | undefined): ModelOutput {
  if (!logits || output.kind !== 'label' || labels[indexOfLargest(logits)] !== output.label) return output;
  return { ...outputOf('single-label', labels, logits), ...saidIn(output) };
}

/** How the reply led up to its label, and each label as it would have gone on. */
export function choicesIn(reply: string, labels: string[]) {
  const mention = labelIn(reply, labels);
  if (!mention) return undefined;
  const lead = reply.slice(0, mention.start).replace(/ $/, '');
  const written = reply.slice(mention.start, mention.end);
  const spelt = (label: string) => {
    if (written === mention.label) return label;
    if (written.length > 1 && written === written.toUpperCase()) return label.toUpperCase();
    const lower = label.toLowerCase();
    return /^\p{Lu}/u.test(written) ? lower.replace(/^./u, (first) => first.toUpperCase()) : lower;
  };
  return {
    label: mention.label,
    lead,
    choices: labels.map((label) => reply.slice(lead.length, mention.start) + spelt(label)),
  };
}

/** From a server's likeliest tokens at the place where the label starts. */
export function logitsIn({ tokens = [] }: Reply, labels: string[]): number[] | undefined {
  const written = tokens.map(({ text }) => text).join('');
  const mention = labelIn(answerPart(written), labels);
  let left = written.lastIndexOf(answerPart(written)) + (mention?.start ?? Infinity);
  const likeliest = tokens.find(({ text }) => (left -= text.length) < 0)?.likeliest ?? [];
  if (likeliest.length < 2) return undefined;
  const floor = Math.min(...likeliest.map(({ logProbability }) => logProbability)) - UNLISTED_GAP;
  const begins = (label: string, token: string) => label.toLowerCase().startsWith(asLabel(token) ?? '\0');
  return labels.map((label) => {
    // A token that starts several labels counts for the one that was written.
    const starts = likeliest.filter(
      ({ text }) => begins(label, text) && (label === mention?.label || !begins(mention?.label ?? '', text)),
    );
    return starts.length > 0 ? logSumExp(starts.map(({ logProbability }) => logProbability)) : floor;
  });
}
