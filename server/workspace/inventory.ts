// Which models a workspace needs. Finding out opens none of them.
import { globSync } from 'node:fs';
import path from 'node:path';
import { isPromptFile } from '../documents/prompts/promptFile';
import { FlipwordError, messageOf } from '../errors';
import { paraphrasersFor } from '../language/paraphrases';
import { type CheckpointAddress, checkpointUnder, MASKED, SENTENCES } from '../models/helpers';
import { DEMONSTRATION_MODEL, isExternal, locateModel, type ModelSource } from '../models/source';
import { readBehaviour } from './behaviourFile';
import { modelOfSuite } from './behaviourModel';
import { setUpOf } from './caseModels';
import { readCases } from './cases';
import { boundModel, findConfig, nearestFile, resolveModel } from './config';
import { CASES_NAME, CONFIG_NAME, isBehaviourFile } from './fileNames';
import { bindingOfPrompt, isOtherTemplate, modelOfPrompt, promptsIn } from './promptBinding';

const SKIPPED_FOLDERS = ['node_modules', 'site-packages', '__pycache__'];

export interface Need {
  /** Never a command's arguments or a URL's path, which may hold a secret. */
  name: string;
  /** None for a command or an endpoint. */
  checkpoint?: CheckpointAddress;
  /** What it is for, or what names it. */
  uses: string[];
  /** Whether only a feature that is off by default needs it. */
  isOptional: boolean;
}

/** What kept a part of the workspace from being understood. */
export type Fault = Pick<FlipwordError, 'fault' | 'message'>;

export function faultOf(error: unknown): Fault {
  return { fault: error instanceof FlipwordError ? error.fault : 'environment', message: messageOf(error) };
}

/**
 * The workspace is all beneath the nearest flipword.json. Without one, it is `folder` without its subfolders,
 * since that may be a whole disk. `named` are more models, as `--model` takes them.
 */
export function inventoryOf(folder: string, named: string[] = []) {
  const configFile = nearestFile(folder, CONFIG_NAME);
  const root = configFile ? path.dirname(configFile) : path.resolve(folder);
  const needs = new Map<string, Need>();
  const faults = new Map<string, Fault>();

  const add = (name: string, checkpoint: Need['checkpoint'], use: string, isOptional = false) => {
    const key = JSON.stringify(checkpoint ? [checkpoint[0], checkpoint[2]] : name);
    const known = needs.get(key);
    const uses = [...new Set([...(known?.uses ?? []), use])];
    needs.set(key, { name, checkpoint, uses, isOptional: isOptional && known?.isOptional !== false });
  };
  const addModel = (source: ModelSource | undefined, use: string, isOptional?: boolean) => {
    if (!source) return;
    const purpose =
      source.kind === 'fit' || source.kind === 'zero-shot' ? `${source.kind} model in ${use}` : use;
    add(nameOf(source, folder), checkpointUnder(source), isOptional ? use : purpose, isOptional);
  };
  /** One mistake does not hide the rest. */
  const trying = (read: () => void) => {
    try {
      read();
    } catch (error) {
      faults.set(messageOf(error), faultOf(error));
    }
  };

  for (const name of named)
    trying(() => {
      addModel(resolveModel(findConfig(folder), name, folder), 'the arguments');
    });
  for (const file of filesIn(root, configFile !== undefined)) {
    trying(() => {
      for (const find of findersIn(file))
        trying(() => {
          addModel(find(), path.relative(folder, file));
        });
    });
  }

  const hasOwnModel = needs.size + faults.size > 0;
  add(SENTENCES[1], SENTENCES, 'rewordings and flags');
  add(MASKED[1], MASKED, 'rewordings and the unnatural flag');
  addModel(locateModel(DEMONSTRATION_MODEL, folder), 'text that has no model', hasOwnModel);
  addModel(locateModel('zero-shot', folder), '--model zero-shot', true);
  for (const translator of paraphrasersFor()) addModel(translator, 'the paraphrase recipe', true);
  return { configFile, needs: [...needs.values()], faults: [...faults.values()] };
}

function filesIn(root: string, isDeep: boolean): string[] {
  // A wildcard passes over hidden folders, but GitHub keeps prompts in one.
  const entries = globSync(isDeep ? ['**/*', '.github/**/*'] : '*', {
    cwd: root,
    withFileTypes: true,
    exclude: ({ name }) => SKIPPED_FOLDERS.includes(name),
  });
  return entries
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => path.resolve(root, parentPath, name))
    .sort();
}

/** For each model that the file may name, what finds it. */
function findersIn(file: string): (() => ModelSource | undefined)[] {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  if (name === CASES_NAME) return readCases(file).map((saved) => () => setUpOf(file, saved).source);
  if (isBehaviourFile(name)) return [() => modelOfSuite(readBehaviour(file)).source];
  if (name === CONFIG_NAME) {
    const config = findConfig(folder);
    const { models = {}, bindings = [], paraphraser } = config ?? {};
    const entries = [...Object.keys(models), ...bindings.map(({ model }) => model), paraphraser];
    return entries.map((model) => () => boundModel(config, { files: '', model }));
  }
  // Only these formats name a model, and promptfoo's configurations go by any name.
  if (!isPromptFile(file) && !/\.(ya?ml|md)$/i.test(name)) return [];
  const config = findConfig(folder);
  if (isOtherTemplate(config, file)) return [];
  return promptsIn(config, file).map((place) => () => {
    const binding = bindingOfPrompt(config, place);
    // A binding's model has been counted with its flipword.json.
    return binding?.model ? undefined : modelOfPrompt(config, binding, place);
  });
}

function nameOf(source: ModelSource, folder: string): string {
  if (isExternal(source))
    return source.kind === 'command' ? `command:${source.argv[0] ?? ''}` : new URL(source.url).origin;
  if (source.kind === 'fit') return SENTENCES[1];
  const { location } = source;
  if ('folder' in location)
    return path.relative(folder, location.folder).replace(/^(?!\.\.|\/|\w:)/, `.${path.sep}`);
  const { id, revision } = location.repository;
  return revision === 'main' ? id : `${id}@${revision}`;
}
