import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { keepWithinCap, tally } from '../../cache/cap';
import { replaceAtomically } from '../../cache/drafts';
import { markUsed } from '../../cache/entries';
import { chunked } from '../../collections';
import { defined } from '../../errors';
import { cacheFolder, hashOf, storageKey } from '../../installation';
import type { Scheduling } from '../../models/model';
import type { SentenceModel } from '../../models/sentenceModel';

const KEY_BYTES = 16;
const CHECKSUM_BYTES = 4;
/** What is embedded is saved after each such part, so an interrupted run loses little. */
const TEXTS_A_PART = 3000;
const SPARE_RECORDS = 1000;

export interface Progress {
  /** Told how many of the texts that had no stored vector have been embedded. */
  onProgress?: (done: number, total: number) => void;
}

/**
 * The vectors of one file's texts. On disk they are a list of records, each a hash of a text, its vector and a
 * checksum, so an edit appends one record. A record that is lost or damaged is only worked out again.
 */
export class VectorStore {
  private readonly salt;
  private readonly recordBytes;
  private readonly vectors = new Map<string, Float32Array>();
  private isDamaged = false;

  private constructor(
    private readonly model: SentenceModel,
    private readonly place: string | undefined,
  ) {
    this.salt = storageKey(model.name);
    this.recordBytes = KEY_BYTES + model.width * Float32Array.BYTES_PER_ELEMENT + CHECKSUM_BYTES;
  }

  /** Without `file`, nothing is read or saved. */
  static async open(model: SentenceModel, file?: string): Promise<VectorStore> {
    const place = file && path.join(cacheFolder('indexes'), hashOf(path.resolve(file)));
    const store = new VectorStore(model, place);
    if (place) {
      store.take(await readFile(place).catch(() => Buffer.alloc(0)));
      void markUsed(place);
    }
    return store;
  }

  get width(): number {
    return this.model.width;
  }

  async vectorsOf(
    texts: readonly string[],
    { onProgress, ...scheduling }: Scheduling & Progress,
  ): Promise<Float32Array[]> {
    const wanted = texts.map((text) => ({ text, key: this.keyOf(text) }));
    const missing = wanted.filter(({ key }) => !this.vectors.has(key));
    let done = 0;
    for (const part of chunked(missing, TEXTS_A_PART)) {
      onProgress?.(done, missing.length);
      const vectors = await this.model.embed(
        part.map(({ text }) => text),
        scheduling,
      );
      part.forEach(({ key }, index) => this.vectors.set(key, defined(vectors[index])));
      const keys = part.map(({ key }) => key);
      // Unlike its asynchronous twin, this is one write, which another process's cannot land in the middle of.
      if (!this.isDamaged) await this.save(keys, appendFileSync);
      done += part.length;
    }
    if (done > 0) onProgress?.(done, done);
    return wanted.map(({ key }) => defined(this.vectors.get(key)));
  }

  /** Writes the list afresh, once most of it is for texts that are gone. */
  async keepOnly(count: number, texts: () => string[]): Promise<void> {
    if (!this.isDamaged && this.vectors.size <= 2 * count + SPARE_RECORDS) return;
    const keys = new Set(texts().map((text) => this.keyOf(text)));
    for (const key of this.vectors.keys()) if (!keys.has(key)) this.vectors.delete(key);
    this.isDamaged = false;
    await this.save([...this.vectors.keys()], (place, records) =>
      replaceAtomically(place, (draft) => writeFile(draft, records)),
    );
  }

  private take(records: Buffer): void {
    const { recordBytes, model } = this;
    this.isDamaged = records.length % recordBytes !== 0;
    for (let start = 0; start + recordBytes <= records.length; start += recordBytes) {
      const end = start + recordBytes - CHECKSUM_BYTES;
      const vector = new Float32Array(records.buffer, records.byteOffset + start + KEY_BYTES, model.width);
      if (crc32(records.subarray(start, end)) === records.readUInt32LE(end))
        this.vectors.set(records.toString('latin1', start, start + KEY_BYTES), vector);
      else this.isDamaged = true;
    }
  }

  private recordsOf(keys: string[]): Buffer {
    const records = Buffer.alloc(keys.length * this.recordBytes);
    keys.forEach((key, index) => {
      const start = index * this.recordBytes;
      const end = start + this.recordBytes - CHECKSUM_BYTES;
      const { buffer, byteOffset, byteLength } = defined(this.vectors.get(key));
      records.write(key, start, 'latin1');
      records.set(new Uint8Array(buffer, byteOffset, byteLength), start + KEY_BYTES);
      records.writeUInt32LE(crc32(records.subarray(start, end)), end);
    });
    return records;
  }

  private keyOf(text: string): string {
    return createHash('sha256').update(this.salt).update(text).digest().toString('latin1', 0, KEY_BYTES);
  }

  /** A full or read-only disk costs only the saving. */
  private async save(keys: string[], write: (place: string, records: Buffer) => unknown): Promise<void> {
    const { place } = this;
    if (!place) return;
    await mkdir(path.dirname(place), { recursive: true })
      .then(() => write(place, this.recordsOf(keys.filter((key) => this.vectors.has(key)))))
      .catch(() => undefined);
    tally(keys.length * this.recordBytes);
    void keepWithinCap();
  }
}
