import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const REVIEWS = path.join(ROOT, 'examples/reviews.csv');
export const INTENTS = path.join(ROOT, 'examples/scikit-learn/intents.csv');
export const tinyModel = (name = 'bert') => path.join(ROOT, 'test/fixtures/models', name);

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'flipword-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function copyOfTinyModel(name = 'bert', destination = folderWith()) {
  cpSync(tinyModel(name), destination, { recursive: true });
  return destination;
}

export function changeJson(file, changes) {
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...changes }));
}
