import { statSync } from 'node:fs';
import path from 'node:path';
import type { ColumnChoice } from '../documents/columns';
import { readTextFile } from '../documents/file';
import { choiceForCases } from '../documents/prompts/caseTables';
import { isPromptFile, splitAddress } from '../documents/prompts/promptFile';
import { sourceTextOf } from '../models/external/chatServices';
import {
  addressText,
  locatePrompt,
  type OpenPrompt,
  openPrompt,
  type PromptAddress,
} from '../models/prompts/address';
import type { ModelSettings } from '../models/settings';
import { locateModel, type ModelSource } from '../models/source';
import { bindingOf, boundModel, columnsOf, type Config, pathIn } from './config';
import type { Binding, ModelEntry } from './configSchema';

const JINJA_NAME = /\.(j2|jinja2?)$/i;
const MAX_CONFIGURATION_BYTES = 200_000;

/** A prompt that is written in a file. */
export interface PromptPlace {
  file: string;
  name?: string;
}

/** Gives a file's text, where an editor holds a newer one than the disk. */
export type Unsaved = (file: string) => string | undefined;

/** The prompts in `file` that are worked on: each that a binding names, else the file itself if its name says so. */
export function promptsIn(config: Config | undefined, file: string): PromptPlace[] {
  const named = (config?.bindings ?? []).flatMap(({ files }) => {
    const place = config && files.includes('#') ? splitAddress(pathIn(config, files)) : undefined;
    return place?.name !== undefined && place.file === path.resolve(file) ? [place] : [];
  });
  const isPrompt =
    isPromptFile(file) || bindingOf(config, file)?.cases !== undefined || isPromptfooYaml(file);
  return named.length > 0 || !isPrompt ? named : [{ file: path.resolve(file) }];
}

/** Most Jinja files are web pages or settings. The editor takes one for a prompt only if its path or its binding says so. */
export function isOtherTemplate(config: Config | undefined, file: string): boolean {
  if (!JINJA_NAME.test(file)) return false;
  const { files = '', cases } = bindingOf(config, file) ?? {};
  const name = path.join(path.basename(path.dirname(file)), path.basename(file));
  return !/prompt/i.test(name) && !cases && !/j2|jinja/i.test(files);
}

/** promptfoo's configurations go by any name. */
function isPromptfooYaml(file: string): boolean {
  const size = /\.ya?ml$/i.test(file) ? statSync(file, { throwIfNoEntry: false })?.size : undefined;
  const text = size && size < MAX_CONFIGURATION_BYTES ? readTextFile(file) : '';
  return /^prompts:/m.test(text) && /^(providers|targets|defaultTest|tests):/m.test(text);
}

/** A prompt's own binding, and then its file's. */
export function bindingOfPrompt(config: Config | undefined, place: PromptPlace): Binding | undefined {
  const address = addressText(place);
  const own = config?.bindings.find(({ files }) => pathIn(config, files) === address);
  const shared = bindingOf(config, place.file);
  return own && place.name !== undefined ? { ...shared, ...own } : shared;
}

/** The prompt that a file's rows are put to, with its binding: the file's own, or one that has it as its `cases`. */
export function promptFor(
  config: Config | undefined,
  file: string,
): { place: PromptPlace; binding?: Binding } | undefined {
  const [own] = promptsIn(config, file);
  if (own) return { place: own, binding: bindingOfPrompt(config, own) };
  if (!config) return undefined;
  const binding = config.bindings.find(({ cases }) => cases && pathIn(config, cases) === path.resolve(file));
  const isBoundItself = config.bindings.some(({ files }) => pathIn(config, files) === path.resolve(file));
  return binding && !isBoundItself && !/[*?{]/.test(binding.files)
    ? { place: splitAddress(pathIn(config, binding.files)), binding }
    : undefined;
}

/** Where a prompt's cases are, if not in its own file. */
export function casesFileOf(
  config: Config | undefined,
  binding: Binding | undefined,
  { casesFile }: Pick<OpenPrompt, 'casesFile'>,
) {
  return config && binding?.cases ? pathIn(config, binding.cases) : casesFile;
}

/** The model of a prompt's binding, else the first that its file names. Nothing else ever stands in. */
export function modelOfPrompt(
  config: Config | undefined,
  binding: Binding | undefined,
  place: PromptPlace,
  settings: ModelSettings = {},
  unsaved?: Unsaved,
): ModelSource | undefined {
  const withPrompt = { ...settings, prompt: addressText(place) };
  if (binding?.model) return boundModel(config, binding, withPrompt);
  const [named] = openPrompt(place, unsaved).models;
  const text = named && sourceTextOf(named);
  if (typeof text !== 'string') return undefined;
  return { ...locateModel(text, path.dirname(place.file), withPrompt), namedBy: place.file };
}

/** Why a prompt that is bound to no model has none. */
export function whyNoModel({ models: [named] }: Pick<OpenPrompt, 'models'>): string {
  const text = named && sourceTextOf(named);
  return typeof text === 'object'
    ? `The prompt names the model ${named?.id ?? ''}, but ${text.obstacle}.`
    : 'The prompt names no model.';
}

/** A data file is read so that its rows have the variables of the prompt that they are put to. */
export function withVariables(
  columns: ColumnChoice,
  prompt: PromptAddress | undefined,
  unsaved?: Unsaved,
): ColumnChoice {
  return prompt
    ? { ...columns, ...choiceForCases(openPrompt(prompt, unsaved), 'file' in prompt ? prompt.file : '') }
    : columns;
}

/** The prompt in a model's settings, found without opening the model. */
export function promptOfEntry(
  config: Config | undefined,
  entry: ModelEntry | undefined,
): PromptAddress | undefined {
  if (!config || entry === undefined) return undefined;
  const written = [entry, config.models[typeof entry === 'string' ? entry : entry.source]]
    .map((each) => (typeof each === 'object' ? each.prompt : undefined))
    .find(Boolean);
  return written === undefined ? undefined : locatePrompt(written, path.dirname(config.file));
}

/** All that flipword.json, or a prompt file itself, says of a file whose rows are to be worked on. */
export function modelAndColumnsOf(
  config: Config | undefined,
  file: string,
  settings: ModelSettings = {},
  unsaved?: Unsaved,
) {
  const prompted = promptFor(config, file);
  const binding = prompted ? prompted.binding : bindingOf(config, file);
  const source = prompted
    ? modelOfPrompt(config, binding, prompted.place, settings, unsaved)
    : boundModel(config, binding, settings);
  const prompt = prompted?.place ?? source?.prompt;
  const isOwn = prompted?.place.file === path.resolve(file);
  return { binding, source, columns: withVariables(columnsOf(binding), isOwn ? undefined : prompt, unsaved) };
}
