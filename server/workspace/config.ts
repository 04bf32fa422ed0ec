import { existsSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { z } from 'zod/mini';
import type { ColumnChoice } from '../documents/columns';
import { readTextFile } from '../documents/file';
import type { ModelSettings } from '../models/settings';
import { locateModel, type ModelSource } from '../models/source';
import { expandHome } from '../runtime/hub/environment';
import { type Binding, configSchema, type ModelEntry } from './configSchema';
import type { ExaminerOptions } from './examiner';
import { CONFIG_NAME } from './fileNames';
import { parseProjectFile } from './projectFile';

export type Config = z.infer<typeof configSchema> & { file: string };

export function parseConfig(text: string, file: string): Config {
  return { ...parseProjectFile(configSchema, text, file), file };
}

/** The editor asks several times for each key that is pressed. */
let latest: { text: string; config: Config } | undefined;

/** The nearest flipword.json in `folder` or above it. Callers must not change it. */
export function findConfig(folder: string): Config | undefined {
  const file = nearestFile(folder, CONFIG_NAME);
  if (file === undefined) return undefined;
  const text = readTextFile(file);
  if (latest?.config.file !== file || latest.text !== text)
    latest = { text, config: parseConfig(text, file) };
  return latest.config;
}

export function nearestFile(folder: string, name: string): string | undefined {
  const file = path.resolve(folder, name);
  if (existsSync(file)) return file;
  const parent = path.resolve(folder, '..');
  return parent === path.resolve(folder) ? undefined : nearestFile(parent, name);
}

/** How flipword.json writes a path: from its own folder, with forward slashes. */
export function pathFrom(configFile: string, target: string): string {
  return path.relative(path.dirname(configFile), target).split(path.sep).join('/');
}

/** The first binding whose glob matches the file. */
export function bindingOf(config: Config | undefined, file: string): Binding | undefined {
  if (!config) return undefined;
  const relative = pathFrom(config.file, file);
  return config.bindings.find(
    ({ files }) => files === relative || picomatch.isMatch(relative, files, { dot: true }),
  );
}

/** A path that flipword.json gives. */
export function pathIn({ file }: Config, written: string): string {
  return path.resolve(path.dirname(file), expandHome(written));
}

/** What the user typed: a name from `models`, or a model whose paths start at `base`. `overrides` come before its settings. */
export function resolveModel(
  config: Config | undefined,
  text: string,
  base: string,
  overrides: ModelSettings = {},
): ModelSource {
  if (config && Object.hasOwn(config.models, text)) return writtenModel(config, text, overrides);
  return withBoundColumns(config, locateModel(text, base, overrides));
}

export function boundModel(
  config: Config | undefined,
  binding: Binding | undefined,
  overrides: ModelSettings = {},
): ModelSource | undefined {
  return config && binding?.model ? writtenModel(config, binding.model, overrides) : undefined;
}

function writtenModel(config: Config, entry: ModelEntry, overrides: ModelSettings): ModelSource {
  const { source: text, ...settings } = typeof entry === 'string' ? { source: entry } : entry;
  const aliased = Object.hasOwn(config.models, text) ? config.models[text] : undefined;
  const { source, ...inherited } = typeof aliased === 'object' ? aliased : { source: aliased ?? text };
  const located = locateModel(source, path.dirname(config.file), { ...inherited, ...settings, ...overrides });
  return withBoundColumns(config, { ...located, name: text, namedBy: config.file });
}

/** A file to fit on is read as its own binding says. */
function withBoundColumns(config: Config | undefined, source: ModelSource): ModelSource {
  if (source.kind !== 'fit') return source;
  return { ...source, columns: columnsOf(bindingOf(config, source.file)) };
}

/** The columns that a binding chooses, unless `overrides` choose others. */
export function columnsOf(binding: Binding | undefined, overrides: ColumnChoice = {}): ColumnChoice {
  const {
    textColumn = binding?.textColumn,
    labelColumn = binding?.labelColumn,
    pair = binding?.pair,
  } = overrides;
  return { ...overrides, textColumn, labelColumn, pair };
}

/** What flipword.json says about examining a file with this binding. */
export function examinerOptionsOf(config: Config | undefined, binding: Binding | undefined): ExaminerOptions {
  if (!config) return {};
  const { protectedWords, without, notSame, ignore, vectors, falseAlarmRate, recipes } = config;
  return {
    labels: binding?.labels,
    protectedWords,
    without,
    notSame,
    ignore,
    falseAlarmRate,
    recipes,
    vectors: vectors && pathIn(config, vectors),
    paraphraser: config.paraphraser === undefined ? undefined : writtenModel(config, config.paraphraser, {}),
  };
}
