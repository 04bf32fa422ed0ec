import type { PromptStudy } from '../analyses/prompts/study';
import { describeEffect, describeGain, offerOf, worstOf } from '../analyses/prompts/wording';
import { locateInPrompt } from '../documents/prompts/rewrite';
import type { Prompt } from '../documents/prompts/prompt';
import { defined } from '../errors';
import { shortName } from '../text/excerpts';
import { overlaps, type Span } from '../text/spans';
import type { PromptCode } from './codes';
import type { Ignored } from './configSchema';

/** Nearly any edit tips a case or two that was on the edge, so one is worth underlining from this share of them. */
const BRITTLE_SHARE = 0.1;
const MAX_FORMATS = 3;

export interface PromptFinding {
  code: PromptCode;
  /** Of the template. */
  span: Span;
  message: string;
  /** What flipword.json would need in order to ignore it. */
  entry: Ignored;
}

/** What is worth underlining in a prompt: the worst edit of each word, the worst formats, and a sturdier wording. */
export function promptFindingsOf(
  { text }: Prompt,
  study: PromptStudy,
  model: string,
  ignore: Ignored[] = [],
): PromptFinding[] {
  const isBrittle = ({ broken }: { broken: number }) => broken > 0 && broken >= BRITTLE_SHARE * study.right;
  const words = worstOf(study, 'typo', 'wording')
    .filter(isBrittle)
    .filter(
      ({ edits }, index, all) =>
        !all.slice(0, index).some((worse) => overlaps(defined(worse.edits[0]), defined(edits[0]))),
    );
  const formats = worstOf(study, 'format').filter(isBrittle).slice(0, MAX_FORMATS);
  const firstWord = { start: text.search(/\S/), end: text.search(/(?<=\S)(\s|$)/) };
  const findings = [...words, ...formats].map((tried): PromptFinding => {
    const { group, title, edits, breaks } = tried;
    const { start, end } = edits[0] ?? firstWord;
    const code = group === 'format' ? 'brittle-format' : 'brittle-instruction';
    const opening = {
      typo: `The typo ${title}`,
      wording: `The rewording ${title}`,
      format: `${title}: that`,
      turns: '',
    }[group];
    const { text: broken, after } = defined(breaks[0]);
    const now =
      after.failed === undefined
        ? `gets ${shortName(after.prediction)}`
        : `fails its check (${after.failed})`;
    return {
      code,
      span: { start, end },
      message: `${opening} ${describeEffect(tried, study)} on ${model}. "${shortName(broken)}" then ${now}.`,
      entry: { code, text: group === 'format' ? title : text.slice(start, end) },
    };
  });
  const offer = offerOf(study);
  if (offer) {
    const { start, end } = defined(offer.edits[0]);
    const message = `The sturdiest wording found: ${offer.title}. ${describeGain(offer)}`;
    findings.push({
      code: 'sturdier-wording',
      span: { start, end },
      message,
      entry: { code: 'sturdier-wording', text: offer.title },
    });
  }
  return findings.filter(
    ({ entry }) => !ignore.some(({ code, text: own }) => code === entry.code && own === entry.text),
  );
}

/** Where `file` has a span of the template. If the template is in a file that it names, that is where it names it. */
export function placeInPromptFile(file: string, prompt: Prompt, span: Span): Span {
  return prompt.written.file === file ? locateInPrompt(prompt, span) : prompt.span;
}
