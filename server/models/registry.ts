import { existsSync } from 'node:fs';
import path from 'node:path';
import { fingerprintOf, missingWeightsMessage, openCheckpoint } from '../runtime/checkpoint/checkpoint';
import { CONFIG_FILE, readEncoderConfig, type Task, WEIGHTS_FILE } from '../runtime/checkpoint/config';
import type { Repository } from '../runtime/hub/cache';
import { cachedSnapshot, type DownloadHandler, type Manifest, obtainSnapshot } from '../runtime/hub/download';
import { InferenceProcess } from '../runtime/inferenceProcess';
import { DEFINITION_FILE, TOKENIZER_FILES, VOCABULARY_FILES } from '../runtime/tokenizer/files';
import { openLocalModel } from './localModel';
import { MASKED_REPOSITORY, MaskedModel } from './maskedModel';
import type { Model } from './model';
import {
  openSentenceModel,
  SENTENCE_MANIFEST,
  SENTENCE_REPOSITORY,
  type SentenceModel,
} from './sentenceModel';
import type { ModelSource } from './source';

const MASKED_MANIFEST = checkpointManifest(MASKED_REPOSITORY.id, 'fill');

export interface Host {
  /** By default a download starts unasked and shows nothing. */
  download?: DownloadHandler;
  /** Told of trouble that Flipword recovered from. */
  warn?: (message: string) => void;
}

/** Opens models, each once, and owns the process that runs them. */
export class ModelRegistry {
  readonly inference: InferenceProcess;
  private readonly download: DownloadHandler;
  private readonly snapshots = new Map<string, Promise<string>>();
  private readonly classifiers = new Map<string, { fingerprint: string; model: Promise<Model> }>();
  private sentences?: SentenceModel;
  private masked?: MaskedModel;

  constructor({ download = (pending) => pending.run(() => undefined), warn = () => undefined }: Host = {}) {
    this.download = download;
    this.inference = new InferenceProcess(warn);
  }

  /** Whether opening the model needs no network. */
  isOnDisk(source: ModelSource): boolean {
    return 'folder' in source || !!cachedSnapshot(source.repository, checkpointManifest(source.name));
  }

  isSentenceModelOnDisk(): boolean {
    return !!cachedSnapshot(SENTENCE_REPOSITORY, SENTENCE_MANIFEST);
  }

  isMaskedModelOnDisk(): boolean {
    return !!cachedSnapshot(MASKED_REPOSITORY, MASKED_MANIFEST);
  }

  /** Opens the model afresh if its files have changed since the last call. */
  async open(source: ModelSource): Promise<Model> {
    const folder =
      'folder' in source
        ? source.folder
        : await this.snapshot(source.repository, checkpointManifest(source.name));
    const key = JSON.stringify([source.name, folder]);
    const known = this.classifiers.get(key);
    if (known?.fingerprint === fingerprintOf(folder)) return known.model;

    const checkpoint = openCheckpoint(folder, source.name);
    const model = openLocalModel(checkpoint, this.inference);
    this.classifiers.set(key, { fingerprint: checkpoint.fingerprint, model });
    model.catch(() => this.classifiers.delete(key));
    return model;
  }

  async openSentenceModel(): Promise<SentenceModel> {
    const folder = await this.snapshot(SENTENCE_REPOSITORY, SENTENCE_MANIFEST);
    return (this.sentences ??= openSentenceModel(folder, this.inference));
  }

  async openMaskedModel(): Promise<MaskedModel> {
    const folder = await this.snapshot(MASKED_REPOSITORY, MASKED_MANIFEST);
    return (this.masked ??= new MaskedModel(
      openCheckpoint(folder, MASKED_REPOSITORY.id, 'fill'),
      this.inference,
    ));
  }

  close(): void {
    this.inference.stop();
  }

  /** Callers that overlap share one question and one download. */
  private snapshot(repository: Repository, manifest: Manifest): Promise<string> {
    const key = JSON.stringify(repository);
    const snapshot =
      this.snapshots.get(key) ??
      obtainSnapshot(repository, manifest, this.download).finally(() => this.snapshots.delete(key));
    this.snapshots.set(key, snapshot);
    return snapshot;
  }
}

function checkpointManifest(name: string, task: Task = 'classify'): Manifest {
  return {
    config: CONFIG_FILE,
    companions: TOKENIZER_FILES,
    weights: WEIGHTS_FILE,
    hasCompanions: (folder) =>
      [[DEFINITION_FILE], ...Object.values(VOCABULARY_FILES)].some((files) =>
        files.every((file) => existsSync(path.join(folder, file))),
      ),
    missingWeights: missingWeightsMessage(name),
    vet: (folder) => readEncoderConfig(folder, name, task),
  };
}
