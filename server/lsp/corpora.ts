import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { URI, Utils } from 'vscode-uri';
import { Corpus } from '../analyses/corpus/corpus';
import { BINARY_EXTENSIONS } from '../documents/extensions';
import { extensionOf } from '../documents/reader';
import { defined } from '../errors';
import { fingerprintOf } from '../runtime/checkpoint/fingerprint';
import { type Columns, readReference, type ReferenceFile, rowsOf } from '../workspace/reference';
import type { DataFile } from './dataFile';
import type { Services } from './services';
import { fileOf } from './uris';

/** A larger file would keep the processor busy for a minute or more, so it is indexed only when the user asks. */
const MAX_UNASKED_SIZE = 2_000_000;
const REFERENCES_KEPT = 3;

/** The files that others are compared with. Each is read again only when it has changed. */
export class References {
  private readonly known = new LRUCache<string, { stamp: string; corpus: Corpus }>({ max: REFERENCES_KEPT });

  constructor(private readonly services: Pick<Services, 'registry' | 'openText'>) {}

  async read(reference: ReferenceFile, like: Columns): Promise<Corpus> {
    const { file } = reference;
    const key = keyOf(reference, like);
    const unsaved = this.services.openText(file);
    const stamp = unsaved ?? fingerprintOf([file]);
    if (this.known.get(key)?.stamp !== stamp) {
      const rows = rowsOf(file, await readReference(reference, like, unsaved));
      const corpus = this.known.get(key)?.corpus ?? new Corpus(this.services.registry, rows, { file });
      corpus.update(rows);
      this.known.set(key, { stamp, corpus });
    }
    return defined(this.known.get(key)).corpus;
  }
}

function keyOf(reference: ReferenceFile, { textColumn, labelColumn, pair }: Columns): string {
  return JSON.stringify([reference, textColumn, labelColumn, pair]);
}

/** The rows that a document's texts are compared with: its own, if it is a data file, and its reference's. */
export class Corpora {
  private corpus?: Corpus;
  private allowed?: { reference?: string };

  constructor(
    private readonly uri: string,
    private readonly services: Services,
    private readonly file?: DataFile,
  ) {}

  /** Whether the document or its reference is too large to index unasked. */
  get isLarge(): boolean {
    return this.isOwnLarge || this.isReferenceLarge;
  }

  /** Whether that stands in the way, because the user has not yet asked. */
  get isTooLarge(): boolean {
    return this.isLarge && !(this.allowed && this.allowed.reference === this.referenceFile?.file);
  }

  /** The user has asked for the whole file to be checked. */
  allow(): void {
    this.allowed = { reference: this.referenceFile?.file };
  }

  /** Of the file that texts are compared with, unless that is not text. */
  get openableUri(): string | undefined {
    const file = this.referenceFile?.file;
    if (file === undefined) return this.uri;
    return BINARY_EXTENSIONS.some((extension) => extension === extensionOf(file))
      ? undefined
      : URI.file(file).toString();
  }

  /** In step with the data file's present snapshot. */
  own(): Corpus {
    const file = defined(this.file);
    const snapshot = file.snapshot();
    const rows = {
      name: Utils.basename(URI.parse(this.uri)),
      examples: snapshot.examples(),
      lineOf: (place: number) => file.lineOf(defined(snapshot.rows()[place])) + 1,
    };
    this.corpus ??= new Corpus(this.services.registry, rows, { file: fileOf(this.uri) });
    this.corpus.update(rows);
    return this.corpus;
  }

  async reference(): Promise<Corpus | undefined> {
    const { referenceFile, columns } = this;
    return referenceFile && this.services.references.read(referenceFile, columns);
  }

  /** Any data file, read as its own binding says, or else like this one. */
  other(file: string): Promise<Corpus> {
    const { columns } = this.services.bindings.of(URI.file(file).toString());
    return this.services.references.read({ file, columns }, this.columns);
  }

  /** What a Flagger compares with. */
  async compared(): Promise<{ own?: Corpus; reference?: Corpus }> {
    const reference = await this.reference();
    return { own: this.file?.readable()?.rowCount ? this.own() : undefined, reference };
  }

  private get referenceFile(): ReferenceFile | undefined {
    return this.services.bindings.of(this.uri).reference;
  }

  private get columns(): Columns {
    return this.file?.readable()?.outline ?? {};
  }

  private get isOwnLarge(): boolean {
    return (this.file?.live.getText().length ?? 0) > MAX_UNASKED_SIZE;
  }

  private get isReferenceLarge(): boolean {
    const { referenceFile } = this;
    return (
      !!referenceFile &&
      (statSync(referenceFile.file, { throwIfNoEntry: false })?.size ?? 0) > MAX_UNASKED_SIZE
    );
  }
}
