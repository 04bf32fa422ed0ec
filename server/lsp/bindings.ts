import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ColumnChoice } from '../documents/columns';
import { isDataFile } from '../documents/dataSet';
import { readTextFile } from '../documents/file';
import { DEMONSTRATION_MODEL, type ModelSource } from '../models/source';
import { withBinding } from '../workspace/bind';
import {
  boundModel,
  type Config,
  examinerOptionsOf,
  findConfig,
  parseConfig,
  pathFrom,
  resolveModel,
} from '../workspace/config';
import type { ExaminerOptions } from '../workspace/examiner';
import { CONFIG_NAME } from '../workspace/fileNames';
import { isOtherTemplate, modelAndColumnsOf, promptsIn, type Unsaved } from '../workspace/promptBinding';
import { type ReferenceFile, referenceFor } from '../workspace/reference';
import type { BindParams } from './protocol';
import { fileOf } from './uris';

export interface Bound {
  source?: ModelSource;
  columns: ColumnChoice;
  options: ExaminerOptions;
  /** The file that rows are compared with. */
  reference?: ReferenceFile;
  /** Whether it is code, or a plain template, and so has no rows of its own. */
  isRowless?: boolean;
}

/** Which model each document goes with. It reads flipword.json afresh each time, so it is never out of date. */
export class Bindings {
  /** For text that is not in a file, which flipword.json cannot name. */
  private scratchModel?: ModelSource;

  constructor(private readonly unsaved: Unsaved) {}

  of(uri: string): Bound {
    const file = fileOf(uri);
    return file
      ? this.boundBy(findConfig(path.dirname(file)), file)
      : { source: this.scratchModel, columns: {}, options: {} };
  }

  /** A model that the user named while working on this document. */
  modelFor(uri: string, name: string): ModelSource {
    const file = fileOf(uri);
    const config = file === undefined ? undefined : findConfig(path.dirname(file));
    const isNamedThere = config?.bindings.some(({ model }) => model === name);
    const source =
      (isNamedThere ? boundModel(config, { files: '', model: name }) : undefined) ??
      resolveModel(
        config,
        config ? portablePath(config.file, name) : name,
        path.dirname(config?.file ?? '.'),
      );
    // It is asked the same prompt as the document's own model.
    const { prompt } = this.of(uri).source ?? {};
    return { ...(prompt && { prompt }), ...source };
  }

  namedModels(uri: string): string[] {
    const file = fileOf(uri);
    const { models = {}, bindings = [] } = (file ? findConfig(path.dirname(file)) : undefined) ?? {};
    const named = new Set([
      ...Object.keys(models),
      ...bindings.flatMap(({ model }) => (typeof model === 'string' ? model : [])),
    ]);
    named.delete(DEMONSTRATION_MODEL);
    return [...named];
  }

  /** Nothing if the binding is broken, so that the user can still choose another model. */
  modelFacts(uri: string): { model?: string; origin?: string } {
    try {
      const { source } = this.of(uri);
      return {
        model: source?.name,
        origin: source && 'url' in source ? new URL(source.url).origin : undefined,
      };
    } catch {
      return {};
    }
  }

  /** Nothing is recorded unless `tryOut` succeeds with it. */
  async bind(
    { uri, changes, workspaceFolder }: BindParams,
    tryOut: (bound: Bound) => Promise<unknown>,
  ): Promise<void> {
    const file = fileOf(uri);
    const { model, reference } = changes;
    if (!file) {
      const source =
        typeof model === 'string' ? resolveModel(undefined, model, workspaceFolder ?? '.') : undefined;
      await tryOut({ source, columns: {}, options: {} });
      this.scratchModel = source;
      return;
    }
    const configFile =
      findConfig(path.dirname(file))?.file ??
      path.resolve(workspaceFolder ?? path.dirname(file), CONFIG_NAME);
    const portable = {
      ...changes,
      ...(typeof model === 'string' && {
        model: model.replace(
          /^(fit:)?(.*)$/s,
          (_, kind: string | undefined, rest: string) => (kind ?? '') + portablePath(configFile, rest),
        ),
      }),
      ...(reference && { reference: portablePath(configFile, reference) }),
    };
    // Read again afterwards, since the user may edit it while a model downloads.
    const changed = () =>
      withBinding(existsSync(configFile) ? readTextFile(configFile) : '', configFile, file, portable);
    await tryOut(this.boundBy(parseConfig(changed(), configFile), file));
    writeFileSync(configFile, changed());
  }

  private boundBy(config: Config | undefined, file: string): Bound {
    if (isOtherTemplate(config, file)) return { columns: {}, options: {}, isRowless: true };
    const { binding, source, columns } = modelAndColumnsOf(config, file, {}, this.unsaved);
    return {
      ...{ source, columns },
      options: examinerOptionsOf(config, binding),
      reference: referenceFor({ file, config, binding }, source),
      isRowless: !isDataFile(file) || (/\.txt$/i.test(file) && promptsIn(config, file).length > 0),
    };
  }
}

/** A path inside the project is written relative to it, so that the binding works in every clone. */
function portablePath(configFile: string, target: string): string {
  if (!path.isAbsolute(target)) return target;
  const relative = pathFrom(configFile, target);
  return relative.startsWith('..') || path.isAbsolute(relative) ? target : `./${relative}`;
}
