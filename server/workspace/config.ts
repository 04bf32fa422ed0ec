import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import picomatch from 'picomatch';
import { z } from 'zod/mini';
import { KINDS } from '../attack/kinds';
import { readTextFile } from '../documents/file';
import { badInput } from '../errors';
import { validated } from '../json';
import { locateModel, type ModelSource } from '../models/source';
import { expandHome } from '../runtime/hub/environment';
import type { ExaminerOptions } from './examiner';

export const CONFIG_NAME = 'flipword.json';
export const CONFIG_VERSION = 1;

const name = z.string().check(z.minLength(1));
const column = z.pipe(z.union([name, z.int().check(z.positive())]), z.transform(String));

const bindingSchema = z.strictObject({
  files: name,
  model: z.optional(name),
  textColumn: z.optional(column),
  labelColumn: z.optional(z.nullable(column)),
  labels: z.optional(z.record(z.string(), name)),
});

const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: z.optional(z.literal(CONFIG_VERSION, { error: 'this format needs a newer Flipword' })),
  models: z._default(z.record(z.string(), name), {}),
  bindings: z._default(z.array(bindingSchema), []),
  protectedWords: z.optional(z.array(name)),
  without: z.optional(z.array(z.enum(KINDS))),
  vectors: z.optional(name),
});

export type Binding = z.infer<typeof bindingSchema>;
export type Config = z.infer<typeof configSchema> & { file: string };

export function parseConfig(text: string, file: string): Config {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw badInput(
      `${file} is not valid JSON (${printParseErrorCode(error.error)} on line ${line}). Correct that line.`,
    );
  }
  return {
    ...validated(
      configSchema,
      value ?? {},
      (fault) => `${file} has a mistake (${fault}). Correct that entry.`,
    ),
    file,
  };
}

/** The nearest flipword.json in `folder` or above it. */
export function findConfig(folder: string): Config | undefined {
  const file = path.resolve(folder, CONFIG_NAME);
  if (existsSync(file)) return parseConfig(readTextFile(file), file);
  const parent = path.resolve(folder, '..');
  return parent === path.resolve(folder) ? undefined : findConfig(parent);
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

/** A name from `models`, else a folder relative to `base`, else a hub id. */
export function resolveModel(config: Config | undefined, text: string, base: string): ModelSource {
  const aliased = config && Object.hasOwn(config.models, text) ? config.models[text] : undefined;
  return config && aliased
    ? { ...locateModel(aliased, path.dirname(config.file)), name: text }
    : locateModel(text, base);
}

export function boundModel(
  config: Config | undefined,
  binding: Binding | undefined,
): ModelSource | undefined {
  return config && binding?.model
    ? resolveModel(config, binding.model, path.dirname(config.file))
    : undefined;
}

/** What flipword.json says about examining a file with this binding. */
export function examinerOptionsOf(config: Config | undefined, binding: Binding | undefined): ExaminerOptions {
  if (!config) return {};
  const { file, protectedWords, without, vectors } = config;
  return {
    labels: binding?.labels,
    protectedWords,
    without,
    vectors: vectors && path.resolve(path.dirname(file), expandHome(vectors)),
  };
}
