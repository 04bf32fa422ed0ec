import path from 'node:path';
import { lazy } from '../collections';
import type { ColumnChoice } from '../documents/columns';
import type { Example } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { streamRows } from '../documents/stream';
import { badInput } from '../errors';
import type { Model } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { ModelSettings } from '../models/settings';
import { filesOf, isExternal, type ModelSource } from '../models/source';
import type { SavedCase } from './caseSchema';
import { bindingOf, columnsOf, findConfig, resolveModel } from './config';
import { CONFIG_NAME } from './fileNames';
import { modelAndColumnsOf, promptFor } from './promptBinding';

export interface ModelOverrides {
  /** Takes the place of every case's own. */
  source?: ModelSource;
  /** Come before the settings of each case's own model. */
  settings?: ModelSettings;
}

export interface CaseSetUp {
  source: ModelSource;
  /** The file that the case came from. */
  data?: { file: string; columns: ColumnChoice };
  /** The user's files that running it may read. */
  inputs: string[];
}

/** A case's model: the override, else the one that it names, else that of its file's binding. */
export function setUpOf(casesFile: string, saved: SavedCase, overrides: ModelOverrides = {}): CaseSetUp {
  const folder = path.dirname(path.resolve(casesFile));
  const file = saved.file && path.resolve(folder, saved.file);
  const config = findConfig(file ? path.dirname(file) : folder);
  const bound = lazy((): { source?: ModelSource; columns?: ColumnChoice } =>
    file ? modelAndColumnsOf(config, file, overrides.settings) : {},
  );
  const prompt = file && promptFor(config, file)?.place;
  const named = (model: string): ModelSource => ({
    namedBy: path.resolve(casesFile),
    ...resolveModel(findConfig(folder), model, folder, overrides.settings),
  });
  const chosen = overrides.source ?? (saved.model ? named(saved.model) : undefined);
  // Another model is still asked the case's own prompt.
  const source = chosen ? { ...(prompt && { prompt }), ...chosen } : bound().source;
  if (!source) {
    throw badInput(
      saved.file
        ? `${saved.file} has no model. Bind it to one in ${CONFIG_NAME}, or give the case a "model".`
        : 'This case has no model. Give it a "model", or a "file" that is bound to one.',
    );
  }
  return {
    source,
    data: file
      ? { file, columns: (chosen ? undefined : bound().columns) ?? columnsOf(bindingOf(config, file)) }
      : undefined,
    inputs: [file ?? [], config?.file ?? [], filesOf(source)].flat(),
  };
}

/** Opens the models of one run, each once, and as the editor did for the file that a case came from. */
export class CaseModels {
  private readonly opened = new Map<string, Promise<Model>>();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly registry: ModelRegistry,
    private readonly signal?: AbortSignal,
  ) {}

  /** `example` is the case itself, which stands in for the rows of a file that cannot be read. */
  async open({ source, data }: CaseSetUp, example: Example): Promise<Model> {
    const rows = async (read: typeof firstRows) =>
      (data && (await read(data.file, data.columns).catch(() => undefined))) ?? [example];
    const withAllRows = () => this.once(source, data?.file, () => rows(allRows));
    if (takesLabelsFromRows(source)) return withAllRows();

    const model = await this.once(source, undefined, async () => (isExternal(source) ? rows(firstRows) : []));
    const { tolerance, thresholds } = source.settings;
    const takesScaleFromRows = model.task === 'regression' && tolerance === undefined && !thresholds;
    return takesScaleFromRows ? withAllRows() : model;
  }

  /** One after another, so that the user is asked one question at a time. */
  private once(
    source: ModelSource,
    file: string | undefined,
    rows: () => Promise<Example[]>,
  ): Promise<Model> {
    const key = JSON.stringify([source, file]);
    const known = this.opened.get(key);
    if (known) return known;
    const opening = this.latest.then(async () => {
      this.signal?.throwIfAborted();
      return this.registry.open(source, await rows());
    });
    this.opened.set(key, opening);
    this.latest = opening.catch(() => undefined);
    return opening;
  }
}

/** An external model's settings may name labels that only the rows show it to have. */
function takesLabelsFromRows(source: ModelSource): boolean {
  const { labels, same, from, to } = source.settings;
  return (
    !labels &&
    (source.kind === 'zero-shot' || !!source.prompt || (isExternal(source) && !!(same ?? from ?? to)))
  );
}

async function allRows(file: string, columns: ColumnChoice): Promise<Example[] | undefined> {
  const { examples } = await readDataSet(file, columns);
  return examples.length > 0 ? examples : undefined;
}

async function firstRows(file: string, columns: ColumnChoice): Promise<Example[] | undefined> {
  for await (const { examples } of streamRows(file, columns)) if (examples.length > 0) return examples;
  return undefined;
}
