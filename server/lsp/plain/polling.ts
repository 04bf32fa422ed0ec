import path from 'node:path';
import { fingerprintOf } from '../../runtime/checkpoint/fingerprint';
import { nearestFile } from '../../workspace/config';
import { CONFIG_NAME } from '../../workspace/fileNames';
import type { Checker } from '../checker';
import { orNothing } from '../dataFile';
import type { Services } from '../services';
import { fileOf } from '../uris';

const POLL_MS = 1000;

/**
 * Many editors watch no files for a server, and none watches the Hugging Face cache, which `flipword fetch` fills.
 * So the server looks for itself, at the few files that the open ones depend on.
 */
export function pollForChanges({ checkers, documents, registry, language }: Services): void {
  const seen = new WeakMap<Checker, Map<string, unknown>>();
  const stateOf = (checker: Checker) => {
    const { file, obstacle, results, otherFiles } = checker;
    const own = fileOf(file.live.uri);
    const config = own && nearestFile(path.dirname(own), CONFIG_NAME);
    const source = obstacle === 'download' ? orNothing(() => file.bound().source) : undefined;
    const isArrived =
      (source && registry.isOnDisk(source)) ??
      (results.basis && !results.basis.language && language.isOnDisk());
    return new Map<string, unknown>([
      [CONFIG_NAME, config && fingerprintOf([config])],
      ['downloads', !!isArrived],
      ...otherFiles.map((other) => [other, fingerprintOf([other])] as const),
    ]);
  };
  const look = (checker: Checker) => {
    const [before, now] = [seen.get(checker), orNothing(() => stateOf(checker))];
    if (!now) return;
    seen.set(checker, now);
    if (before && [...now].some(([key, value]) => before.has(key) && before.get(key) !== value))
      checker.refresh();
  };
  documents.onDidOpen(({ document }) => {
    const checker = checkers.get(document.uri);
    if (checker) look(checker);
  });
  setInterval(() => {
    checkers.forEach(look);
  }, POLL_MS).unref();
}
