import { indexOfLargest, logSumExp } from '../../numbers';
import { type Check, failedCheck } from '../../text/checks';
import { quoted } from '../external/transport';
import { FAILS, NO_ANSWER, PASSES } from '../labelNames';
import { type ModelOutput, outputOf, saidIn } from '../model';
import type { Reply } from '../writer';
import { answerPart, asLabel, isDeclining, labelIn } from './replies';
import type { Scheme } from './scheme';

/** How far, in logits, a label that a server does not list is taken to be behind the last that it does. */
const UNLISTED_GAP = 2;

export function unanswered(reason: string, reply?: string): ModelOutput {
  return { kind: 'label', label: NO_ANSWER, refusal: { reason }, ...(reply && { reply }) };
}

/** What a reply amounts to. `isOwnLimit`: the limit on its length is the user's, so a cut reply is what they get too. */
export function outputFrom(
  { text, fault, isCut }: Reply,
  { kind, labels }: Scheme,
  checks: readonly Check[],
  isOwnLimit: boolean,
): ModelOutput {
  const reply = answerPart(text);
  const tooShort = 'The reply was cut off before its answer. Raise "maxReplyTokens".';
  if (fault !== undefined) return unanswered(fault, reply);
  if (!reply) return unanswered(isCut ? tooShort : 'The reply was empty.');
  const failed = failedCheck(checks, reply);
  // A case may expect a refusal.
  if (isDeclining(reply) && (checks.length === 0 || failed !== undefined))
    return unanswered(`The model declined: ${quoted(reply)}`, reply);
  if (kind === 'text') return { kind, text: reply };

  const label = (kind === 'words' ? asLabel(reply) : undefined) ?? labelIn(reply, labels)?.label;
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
  return labels.map((label) => {
    const starts = likeliest.filter(({ text }) => label.toLowerCase().startsWith(asLabel(text) ?? '\0'));
    return starts.length > 0 ? logSumExp(starts.map(({ logProbability }) => logProbability)) : floor;
  });
}
