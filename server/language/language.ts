import { statSync } from 'node:fs';
import { badInput, defined } from '../errors';
import { hashOf, storageKey } from '../installation';
import type { MaskedModel } from '../models/maskedModel';
import { Priority } from '../models/model';
import type { ModelRegistry } from '../models/registry';
import type { SentenceModel } from '../models/sentenceModel';
import type { ModelSource } from '../models/source';
import type { Writer } from '../models/writer';
import { dot } from '../numbers';
import { fingerprintOf } from '../runtime/checkpoint/fingerprint';
import { stored } from '../store';
import { readingsOf } from './inflection';
import { counterFit, vocabulary } from './vectors/counterFit';
import { readVectorFile } from './vectors/vectorFile';
import { tableOf, WordVectors } from './vectors/wordVectors';

export interface LanguageModels {
  masked: MaskedModel;
  sentences: SentenceModel;
  vectors: WordVectors;
}

/** What a user's vector file is known by. It changes when the file does. */
export function vectorFileKey(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw badInput(`There is no vector file ${file}. Check the path.`);
  return fingerprintOf([file]);
}

/** The helper models that propose and judge wording. Each is downloaded and opened when first needed. */
export class Language {
  private opening?: Promise<LanguageModels>;
  private readonly tables = new Map<string, Promise<WordVectors>>();

  /** `inform` is told of work that the user will have to wait for. */
  constructor(
    private readonly registry: ModelRegistry,
    private readonly inform: (message: string) => void = () => undefined,
  ) {}

  isOnDisk(): boolean {
    return this.registry.isMaskedModelOnDisk() && this.registry.isSentenceModelOnDisk();
  }

  models(): Promise<LanguageModels> {
    this.opening ??= (async () => ({
      masked: await this.registry.openMaskedModel(),
      sentences: await this.registry.openSentenceModel(),
      vectors: await this.vectors(),
    }))().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  /** For work that needs none of the others. */
  maskedModel(): Promise<MaskedModel> {
    return this.registry.openMaskedModel();
  }

  sentenceModel(): Promise<SentenceModel> {
    return this.registry.openSentenceModel();
  }

  writer(source: ModelSource): Promise<Writer> {
    return this.registry.openWriter(source);
  }

  /** The vectors in `file`, or else Flipword's own. */
  vectors(file?: string): Promise<WordVectors> {
    const key = file === undefined ? '' : vectorFileKey(file);
    const known = this.tables.get(key);
    if (known) return known;
    const table = stored('vectors', storageKey(key), () =>
      file === undefined ? this.derive() : readVectorFile(file),
    );
    const vectors = table.then((data) => new WordVectors(data));
    this.tables.set(key, vectors);
    vectors.catch(() => this.tables.delete(key));
    return vectors;
  }

  /** The cosine of two words. Null if `file` lacks one; the sentence model stands in where Flipword's vectors do. */
  async similarity(a: string, b: string, file?: string): Promise<number | null> {
    const vectors = await this.vectors(file);
    const [first, second] = [a, b].map((word) => word.trim().toLowerCase().normalize()) as [string, string];
    const known = (word: string) => (vectors.of(word) || file ? word : (readingsOf(word)[0]?.lemma ?? word));
    const cosine = vectors.similarity(known(first), known(second));
    if (cosine !== undefined || file) return cosine ?? null;
    const [one, other] = await (await this.registry.openSentenceModel()).embed([first, second]);
    return dot(defined(one), defined(other));
  }

  /** The embeddings take longest, so they are kept from one release to the next. */
  private async derive() {
    const model = await this.registry.openSentenceModel();
    const words = vocabulary();
    const embeddings = await stored('vectors', hashOf([model.name, words]), async () => {
      this.inform('Deriving word vectors. This happens once, and takes up to a minute.');
      return tableOf(words, await model.embed(words, { priority: Priority.background }));
    });
    return counterFit(embeddings);
  }
}
