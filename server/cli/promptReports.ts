import path from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { PromptStudy, Tried } from '../analyses/prompts/study';
import {
  describeAccuracy,
  describeEffect,
  describeGain,
  describeLeftOutCases,
  describeNoOffer,
  describeSpread,
  offerOf,
  worstOf,
} from '../analyses/prompts/wording';
import { lineNumberAt } from '../documents/lines';
import { locateInPrompt } from '../documents/prompts/rewrite';
import { defined } from '../errors';
import type { Model } from '../models/model';
import { openPrompt, type PromptAddress } from '../models/prompts/address';
import { variableFor } from '../models/prompts/conversation';
import type { ModelSource } from '../models/source';
import { percent, plural } from '../numbers';
import { DEFAULT_SEVERITIES } from '../workspace/codes';
import type { Examiner } from '../workspace/examiner';
import { rangeOf } from '../workspace/findings';
import { promptFindingsOf } from '../workspace/promptFindings';
import type { Input } from './input';
import type { Colours } from './output';
import { type Overview } from './reports';
import { printable, tell } from './terminal';

const SHOWN_VARIATIONS = 8;

/** Says where the text goes if that is not plain, and what of a prompt file is not in use. */
export function tellOfPrompt(
  address: PromptAddress,
  { name, namedBy }: ModelSource,
  { file: casesFile = '', dataSet }: Input,
): void {
  const opened = openPrompt(address);
  const { field = 'text', fields, values } = dataSet.examples[0] ?? {};
  const variable = variableFor(opened, field, { ...values, ...fields });
  if (variable !== field && casesFile)
    tell(
      `The column "${field}" goes ${variable === undefined ? "after the prompt, as a user's turn" : `into the variable "${variable}"`}.`,
    );
  if (!('file' in address)) return;
  const { prompts, models, notices, source } = opened;
  const file = path.relative('.', address.file);
  // Those of a file that has the cases are told with its rows.
  for (const { span, message } of path.resolve(casesFile) === address.file ? [] : notices)
    tell(`${file}:${lineNumberAt(source, span.start)}: ${message}`);
  if (prompts.length > 1)
    tell(`${file} has ${prompts.length} prompts. This is the first; ${file}#2 is the next.`);
  if (models.length > 1 && namedBy === address.file)
    tell(`${file} names ${models.length} models. This is the first, ${name}; choose another with --model.`);
}

export function studyOverview({ prompted }: Model, study: PromptStudy): Overview {
  const offer = offerOf(study);
  const lines = (colours: Colours) => {
    const { bold, dim, red, green } = colours;
    const section = (title: string, all: Tried[]) => {
      const shown = all.slice(0, SHOWN_VARIATIONS);
      const lineOf = (tried: Tried) => {
        const effect = describeEffect(tried, study);
        return `  ${percent(tried.right / study.cases).padStart(4)}  ${printable(tried.title)}  ${tried.broken > 0 && tried.group !== 'turns' ? red(effect) : dim(effect)}`;
      };
      const more =
        all.length > shown.length
          ? [dim(`  and ${all.length - shown.length} more; --json has them all`)]
          : [];
      return all.length > 0 ? ['', bold(title), ...shown.map(lineOf), ...more] : [];
    };
    return [
      ...[describeAccuracy(study), describeSpread(study), describeLeftOutCases(study)].flatMap((line) =>
        line ? printable(line) : [],
      ),
      ...section('Typos', worstOf(study, 'typo')),
      ...section('Wordings', worstOf(study, 'wording')),
      ...section('Formats', worstOf(study, 'format')),
      ...section('Turns', worstOf(study, 'turns')),
      '',
      ...(offer
        ? [`${bold('Sturdiest wording:')} ${green(printable(offer.title))}`, describeGain(offer)]
        : [printable(describeNoOffer(study) ?? '')]),
    ];
  };
  return {
    records: [{ prompt: prompted?.prompt.text, ...study }],
    lines,
    summary: `${plural(study.variations.length, 'variation')} on ${plural(study.cases, 'case')}, in ${plural(study.queries, 'query', 'queries')}.`,
  };
}

/** What the editor underlines in the prompt itself. */
export function promptFindingsIn({ model, options }: Examiner, study: PromptStudy) {
  const { prompt } = defined(model.prompted);
  const { file, source } = prompt.written;
  const document = TextDocument.create(file, '', 0, source);
  const found = promptFindingsOf(prompt, study, model.name, options.ignore).map(
    ({ code, span, message, entry }) => {
      const range = rangeOf(document, locateInPrompt(prompt, span));
      return { finding: { code, severity: DEFAULT_SEVERITIES[code], message, range }, entry };
    },
  );
  return { prompt: prompt.text, place: file ? path.relative('.', file) : 'prompt', found };
}
