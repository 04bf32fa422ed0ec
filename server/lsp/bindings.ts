import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { URI } from 'vscode-uri';
import { readTextFile } from '../documents/file';
import type { ModelRegistry } from '../models/registry';
import { DEMONSTRATION_MODEL, type ModelSource } from '../models/source';
import { withModelBound } from '../workspace/bindModel';
import {
  type Binding,
  bindingOf,
  boundModel,
  CONFIG_NAME,
  examinerOptionsOf,
  findConfig,
  pathFrom,
  resolveModel,
} from '../workspace/config';
import type { ExaminerOptions } from '../workspace/examiner';
import type { BindModelParams } from './protocol';

export interface Bound {
  binding?: Binding;
  source?: ModelSource;
  options: ExaminerOptions;
}

/** Which model each document goes with. It reads flipword.json afresh each time, so it is never out of date. */
export class Bindings {
  /** For text that is not in a file, which flipword.json cannot name. */
  private scratchModel?: ModelSource;

  constructor(private readonly registry: ModelRegistry) {}

  of(uri: string): Bound {
    const file = fileOf(uri);
    if (!file) return { source: this.scratchModel, options: {} };
    const config = findConfig(path.dirname(file));
    const binding = bindingOf(config, file);
    return { binding, source: boundModel(config, binding), options: examinerOptionsOf(config, binding) };
  }

  knownModels(uri: string) {
    const file = fileOf(uri);
    const config = file ? findConfig(path.dirname(file)) : undefined;
    const named = new Set([
      ...Object.keys(config?.models ?? {}),
      ...(config?.bindings.flatMap(({ model }) => model ?? []) ?? []),
    ]);
    named.delete(DEMONSTRATION_MODEL);
    return { named: [...named], demonstration: DEMONSTRATION_MODEL };
  }

  async bind({ uri, model, workspaceFolder }: BindModelParams): Promise<void> {
    const file = fileOf(uri);
    const config = file ? findConfig(path.dirname(file)) : undefined;
    const configFile =
      config?.file ?? path.resolve(workspaceFolder ?? path.dirname(file ?? '.'), CONFIG_NAME);
    const name = file && path.isAbsolute(model) ? portablePath(configFile, model) : model;
    const source = resolveModel(config, name, path.dirname(configFile));
    // A model that does not open is not recorded.
    await this.registry.open(source);
    if (file) {
      const text = existsSync(configFile) ? readTextFile(configFile) : '';
      writeFileSync(configFile, withModelBound(text, configFile, file, name));
    } else {
      this.scratchModel = source;
    }
  }
}

function fileOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}

/** A folder inside the project is written relative to it, so that the binding works in every clone. */
function portablePath(configFile: string, folder: string): string {
  const relative = pathFrom(configFile, folder);
  return relative.startsWith('..') || path.isAbsolute(relative) ? folder : `./${relative}`;
}
