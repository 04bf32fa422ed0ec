import path from 'node:path';
import { type Command, Option } from '@commander-js/extra-typings';
import { badInput } from '../errors';
import { validated } from '../json';
import { TASKS } from '../models/model';
import { type ModelSettings, settingsSchema } from '../models/settings';
import { addressText, locatePrompt, openPrompt } from '../models/prompts/address';
import { DEMONSTRATION_MODEL, SMALL_WRITER } from '../models/source';
import { TEXT_GOALS } from '../models/tasks/textGoals';
import { boundModel, resolveModel } from '../workspace/config';
import { modelOfPrompt, whyNoModel } from '../workspace/promptBinding';
import type { Origin } from './input';
import { commaList, decimal, wholeNumberFrom } from './options';

export interface ModelFlags extends Omit<ModelSettings, 'thresholds' | 'headers'> {
  model?: string;
  threshold?: Record<string, string>;
  header?: Record<string, string>;
  labelMap?: Record<string, string>;
  approve?: boolean;
  dryRun?: boolean;
}

export function withModelFlags<Args extends unknown[], Options extends Record<string, unknown>>(
  command: Command<Args, Options>,
) {
  return command
    .optionsGroup('The model:')
    .option(
      '--model <model>',
      "a folder, a hub id, a name from flipword.json, or a kind below (default: the file's binding)",
    )
    .option(
      '--label-map <file=model,…>',
      "the file's labels to the model's",
      entries('--label-map', ',', '='),
    )
    .addOption(new Option('--task <task>', 'what its scores mean, if it does not say').choices(TASKS))
    .option(
      '--labels <labels>',
      "the labels of a zero-shot model or a prompt (default: the file's), or those of unnamed scores",
      commaList,
    )
    .option('--max-tokens <n>', 'the input length used in production', wholeNumberFrom(1))
    .optionsGroup('Generative models:')
    .option('--prompt <prompt>', 'a prompt file, FILE#CONSTANT, or a template with {{variables}}')
    .option('--max-reply-tokens <n>', "the longest reply (default: the prompt file's)", wholeNumberFrom(1))
    .option('--temperature <number>', "a chat server's (default: the prompt file's, else 0)", decimal)
    .optionsGroup('What counts as a flip:')
    .option(
      '--threshold <label=score,…>',
      'the score from which a label is the answer',
      entries('--threshold', ',', '='),
    )
    .option('--abstain-below <probability>', 'under this, the answer is "abstain"', decimal)
    .option(
      '--same <labels>',
      'labels that count as one; repeat it for each group',
      (list, groups?: string[][]) => [...(groups ?? []), commaList(list)],
    )
    .option('--from <labels>', 'only flips away from these', commaList)
    .option('--to <labels>', 'only flips to these', commaList)
    .option('--tolerance <change>', 'how far a number, or the measure of a goal, must move', decimal)
    .option('--goal <goal>', `for a model that writes: ${TEXT_GOALS.join(', ')}; for entities: "no TYPE"`)
    .optionsGroup('Commands and endpoints:')
    .option('--approve', 'use the one that flipword.json or a prompt file names')
    .option('--header <"name: value">', 'send it with each request', entries('--header', '\n', ':'))
    .option('--max-queries <n>', 'stop before sending more texts than this', wholeNumberFrom(1))
    .option('--dry-run', 'count the calls, and make none')
    .optionsGroup('Options:')
    .addHelpText(
      'after',
      `
Kinds of model:
  fit:FILE             a classifier fitted to that file's labels
  zero-shot            an NLI model, which needs only the labels' names
  "command:PROGRAM"    a program that speaks JSON lines
  tei:URL, hf:ID, kserve:URL, mlflow:URL, or a plain URL
  openai:NAME[@URL], ollama:NAME[@URL], azure:DEPLOYMENT@URL   a chat server`,
    );
}

/** `--model`, else the file's binding, else the demonstration model where the command allows it. */
export function chooseModel(
  { file, config, binding, columns, prompt }: Origin,
  flags: ModelFlags,
  mayDemonstrate: boolean,
) {
  const settings = { ...settingsOf(flags), ...(prompt && { prompt: addressText(prompt) }) };
  const bound = () =>
    prompt && 'file' in prompt
      ? modelOfPrompt(config, binding, prompt, settings)
      : boundModel(config, binding, settings);
  const chosen = flags.model === undefined ? bound() : resolveModel(config, flags.model, '.', settings);
  if (!chosen && prompt)
    throw badInput(
      `${whyNoModel(openPrompt(prompt))} Pass --model, such as ${SMALL_WRITER}, or bind it to one in flipword.json.`,
    );
  if (!chosen && !mayDemonstrate)
    throw badInput('No model is chosen. Pass --model, or bind the file to one in flipword.json.');
  let source = chosen ?? resolveModel(undefined, DEMONSTRATION_MODEL, '.', settings);
  if (source.kind === 'fit' && source.file === path.resolve(file ?? '')) source = { ...source, columns };
  return { source, isDemonstration: !chosen };
}

export function settingsOf({ threshold, header, ...flags }: ModelFlags): ModelSettings {
  const prompt = flags.prompt && addressText(locatePrompt(flags.prompt, '.'));
  const thresholds =
    threshold &&
    Object.fromEntries(Object.entries(threshold).map(([label, score]) => [label, Number(score)]));
  const given = Object.entries<unknown>({ ...flags, prompt, thresholds, headers: header }).filter(
    ([name, value]) => name in settingsSchema.shape && value !== undefined,
  );
  return validated(
    settingsSchema,
    Object.fromEntries(given),
    (fault) => `An option cannot be used (${fault}).`,
  );
}

/** Reads `name=value` pairs, and adds them to those of the same option given earlier. */
function entries(flag: string, between: string, equals: string) {
  return (list: string, earlier?: Record<string, string>): Record<string, string> => {
    const pairs = list.split(between).map((entry) => {
      const [name = '', ...value] = entry.split(equals);
      return [name.trim(), value.join(equals).trim()] as const;
    });
    // Commander's own error would repeat the value, which may be a key.
    if (pairs.flat().includes('')) throw badInput(`Write each value of ${flag} as name${equals}value.`);
    return { ...earlier, ...Object.fromEntries(pairs) };
  };
}
