import { statSync } from 'node:fs';
import { type Example, parseDataSet } from '../documents/dataSet';
import { readDataSet } from '../documents/file';
import { badInput } from '../errors';
import { fingerprintOf } from '../runtime/checkpoint/fingerprint';
import { CheckpointStore } from '../runtime/checkpoint/store';
import type { DownloadHandler } from '../runtime/hub/download';
import { IDLE_MINUTES, InferenceProcess } from '../runtime/inferenceProcess';
import { openClassifier } from './classifier';
import { withDecision } from './decision';
import { type Proposal, proposalOf } from './external/approval';
import { commandTransport } from './external/command';
import { openChat } from './external/chat';
import { connect, type KeyLookup } from './external/connection';
import { endpointTransport } from './external/endpoint';
import { openExternalModel } from './external/externalModel';
import type { Meter } from './external/metering';
import { checkpointUnder, MASKED, SENTENCES } from './helpers';
import { findLabel, labelledRows } from './labelNames';
import { localModel } from './localModel';
import { openLocalWriter } from './localWriter';
import { MaskedModel } from './maskedModel';
import type { Model } from './model';
import { OpenModels } from './openModels';
import { openPrompt } from './prompts/address';
import { openPromptModel } from './prompts/promptModel';
import { openSentenceModel, type SentenceModel } from './sentenceModel';
import {
  cannotWrite,
  type ChatSource,
  type CheckpointSource,
  type ExternalSource,
  filesOf,
  type FitSource,
  isExternal,
  type ModelSource,
} from './source';
import { answerModel } from './tasks/answerModel';
import { entityModel } from './tasks/entityModel';
import { openTokenScorer } from './tokenScorer';
import type { Writer } from './writer';
import { zeroShotModel } from './zeroShot';

export interface Host {
  /** By default a download starts unasked and shows nothing. */
  download?: DownloadHandler;
  /** Told of trouble that Flipword recovered from. */
  warn?: (message: string) => void;
  /** Told when models are opened and unloaded. */
  log?: (message: string) => void;
  /** Whether a command or an endpoint that a flipword.json names may be used. By default none may. */
  approve?: (proposal: Proposal) => boolean | Promise<boolean>;
  /** An origin's key, where it is not in the environment. */
  storedKey?: KeyLookup;
  /** A file's text, where an editor holds a newer one than the disk. */
  unsavedText?: (file: string) => string | undefined;
  /** How long a model's process is kept after its last query. */
  idleMinutes?: () => number;
  /** How many CPU threads run models. By default FLIPWORD_THREADS, else the cores, up to 8. */
  threads?: number;
}

/** Opens models, each once, and owns the processes that run them. */
export class ModelRegistry {
  readonly inference: InferenceProcess;
  private readonly checkpoints: CheckpointStore;
  private readonly opened = new OpenModels();
  /** How many texts each command and endpoint has been sent, however often it was opened. */
  private readonly meters = new Map<string, Meter>();
  private readonly idleMs = () => (this.host.idleMinutes?.() ?? IDLE_MINUTES) * 60_000;
  private sentences?: SentenceModel;
  private masked?: MaskedModel;

  constructor(private readonly host: Host = {}) {
    this.checkpoints = new CheckpointStore(host.download ?? ((pending) => pending.run(() => undefined)));
    this.inference = new InferenceProcess(host.warn ?? (() => undefined), this.idleMs, host);
  }

  /** Whether opening the model needs no download. */
  isOnDisk(source: ModelSource): boolean {
    const address = checkpointUnder(source);
    return !address || this.checkpoints.isOnDisk(...address);
  }

  /** Puts it on disk, without running it. */
  async download(source: ModelSource): Promise<void> {
    const address = checkpointUnder(source);
    if (address) await this.checkpoints.open(...address);
  }

  isSentenceModelOnDisk(): boolean {
    return this.checkpoints.isOnDisk(...SENTENCES);
  }

  isMaskedModelOnDisk(): boolean {
    return this.checkpoints.isOnDisk(...MASKED);
  }

  /**
   * Opens the model afresh if its files have changed since the last call. `examples` are the rows that it will
   * be asked about: they give a zero-shot model its labels, a number its scale, and an endpoint its first texts.
   */
  async open(source: ModelSource, examples: readonly Example[] = []): Promise<Model> {
    const fileLabels = () => {
      const all = [...new Set(labelledRows(examples).map(({ label }) => label))];
      return source.kind === 'zero-shot'
        ? all.filter((label, index) => !findLabel(all.slice(0, index), label))
        : all;
    };
    return withDecision(await this.openBare(source, examples, fileLabels), source.settings, fileLabels);
  }

  /** A generative model, without a prompt. */
  async openWriter(source: ModelSource): Promise<Writer> {
    if (source.kind === 'chat') {
      const { identity, meter } = await this.approved(source);
      return this.opened.reuse(
        ['writer', source.name, identity],
        JSON.stringify(source.settings),
        (onClose) => {
          const connection = connect(source.url, source.settings, this.host.storedKey);
          onClose(() => {
            connection.close();
          });
          return Promise.resolve(openChat(source, connection, identity, meter));
        },
      );
    }
    if (source.kind !== 'checkpoint') throw cannotWrite(source.name);
    const { name, location, settings } = source;
    const checkpoint = await this.checkpoints.open(location, name);
    if (checkpoint.config.task !== 'write') throw cannotWrite(name);
    if (settings.maxTokens ?? settings.task)
      throw badInput(
        `"maxTokens" and "task" do nothing for ${name}, which writes. For its replies, set "maxReplyTokens".`,
      );
    return this.opened.reuse(['writer', name, location], checkpoint.fingerprint, async () => {
      const writer = await openLocalWriter(checkpoint, this.inference);
      this.host.log?.(`Opened ${name}. Searches run in ${writer.searchPrecision}.`);
      return writer;
    });
  }

  async openSentenceModel(): Promise<SentenceModel> {
    const checkpoint = await this.checkpoints.open(...SENTENCES);
    return (this.sentences ??= openSentenceModel(checkpoint, this.inference));
  }

  async openMaskedModel(): Promise<MaskedModel> {
    const checkpoint = await this.checkpoints.open(...MASKED);
    return (this.masked ??= new MaskedModel(checkpoint, this.inference));
  }

  /** Ends commands, and any requests under way. */
  closeExternalModels(): void {
    this.opened.close();
  }

  close(): void {
    this.closeExternalModels();
    this.inference.stop();
  }

  private async openBare(source: ModelSource, examples: readonly Example[], fileLabels: () => string[]) {
    const task =
      source.kind === 'checkpoint' && (await this.checkpoints.open(source.location, source.name)).config.task;
    if (source.kind === 'chat' || source.prompt || task === 'write')
      return this.openPrompted(source, examples);
    if (isExternal(source)) return this.openExternal(source, examples);
    return source.kind === 'fit' ? this.openFit(source) : this.openCheckpoint(source, fileLabels);
  }

  /** Its first replies are remembered by the writer, so opening it again costs no call. */
  private async openPrompted(source: ModelSource, examples: readonly Example[]): Promise<Model> {
    const prompt = openPrompt(source.prompt ?? { template: '{{text}}' }, this.host.unsavedText);
    return openPromptModel(await this.openWriter(source), prompt, source.settings, examples);
  }

  private async openCheckpoint(
    { kind, name, location, settings }: CheckpointSource,
    fileLabels: () => string[],
  ) {
    const { maxTokens, task, labels, hypothesis } = settings;
    const checkpoint = await this.checkpoints.open(location, name);
    const { task: head } = checkpoint.config;
    if (kind === 'checkpoint' && (head === 'tag' || head === 'answer')) {
      const scorer = await this.opened.reuse(
        ['scorer', name, location, maxTokens],
        checkpoint.fingerprint,
        () => openTokenScorer(checkpoint, this.inference, { maxTokens }),
      );
      return head === 'tag' ? entityModel(scorer) : answerModel(scorer);
    }
    const classifier = await this.opened.reuse(
      [name, location, maxTokens],
      checkpoint.fingerprint,
      async () => {
        const opened = await openClassifier(checkpoint, this.inference, { maxTokens });
        this.host.log?.(`Opened ${name}. Searches run in ${opened.searchPrecision}.`);
        return opened;
      },
    );
    return kind === 'zero-shot'
      ? zeroShotModel(classifier, labels ?? fileLabels(), hypothesis)
      : localModel(classifier, task);
  }

  private async openFit({ name, file, columns }: FitSource): Promise<Model> {
    const unsaved = this.host.unsavedText?.(file);
    return this.opened.reuse([name, file, columns], unsaved ?? stampOf(file), async () => {
      const { examples } =
        unsaved === undefined ? await readDataSet(file, columns) : parseDataSet(unsaved, file, columns);
      const { fitModel } = await import('./fitted/fittedModel');
      return fitModel(name, examples, await this.openSentenceModel());
    });
  }

  private async approved(source: ExternalSource) {
    const proposal = proposalOf(source);
    if (source.namedBy && !(await this.host.approve?.(proposal))) {
      throw badInput(`${source.namedBy} would ${proposal.action}. If you trust it, pass --approve.`);
    }
    const meter = this.meters.get(proposal.id) ?? { sent: 0 };
    this.meters.set(proposal.id, meter);
    return { id: proposal.id, identity: proposal.action, meter };
  }

  private async openExternal(
    source: Exclude<ExternalSource, ChatSource>,
    examples: readonly Example[],
  ): Promise<Model> {
    const { id, identity, meter } = await this.approved(source);
    const stamps = filesOf(source).map(stampOf);
    return this.opened.reuse([source.name, id], JSON.stringify([stamps, source.settings]), (onClose) => {
      const transport =
        source.kind === 'command'
          ? commandTransport(source, this.idleMs)
          : endpointTransport(source, connect(source.url, source.settings, this.host.storedKey));
      onClose(() => {
        transport.close();
      });
      return openExternalModel(source, transport, examples, [identity, stamps], meter);
    });
  }
}

/** Changes when the file does. Empty for anything else, such as an argument that is no path. */
function stampOf(file: string): string {
  try {
    return statSync(file).isFile() ? fingerprintOf([file]) : '';
  } catch {
    return '';
  }
}
