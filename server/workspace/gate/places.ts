// Where a project's suites are kept. Their endings are none that a data file has, so nothing takes them for one.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { nearestFile, pathFrom } from '../config';
import { CONFIG_NAME, SUITES_NAME } from '../fileNames';

const SUITE_ENDING = '.suite';

export function isSuiteFile(file: string): boolean {
  return file.endsWith(SUITE_ENDING);
}

export function baselineFileOf(suiteFile: string): string {
  return `${suiteFile.slice(0, -SUITE_ENDING.length)}.baseline`;
}

/** The suites in the nearest folder of them, in or above `folder`. */
export function suitesNear(folder: string): string[] {
  const suites = nearestFile(folder, SUITES_NAME);
  if (!suites) return [];
  // A baseline alone means that its suite was not committed, which must not pass unseen.
  const names = readdirSync(suites).map((name) => name.replace(/\.baseline$/, SUITE_ENDING));
  return [...new Set(names)]
    .filter(isSuiteFile)
    .sort()
    .map((name) => path.relative('.', path.join(suites, name)));
}

/** Where the suite of `file` belongs: with the nearest suites or beside the nearest flipword.json, else in `folder`. */
export function suiteFileFor(folder: string, file: string, name?: string): string {
  const [project = path.resolve(folder)] = [SUITES_NAME, CONFIG_NAME]
    .flatMap((mark) => nearestFile(folder, mark) ?? [])
    .map((mark) => path.dirname(mark))
    .sort((a, b) => b.length - a.length);
  const own = path.relative(project, file);
  const stem = name ?? (own.startsWith('..') || path.isAbsolute(own) ? path.basename(own) : own);
  const fileName = `${stem.replace(/[^\p{L}\p{N}._-]+/gu, '-')}${SUITE_ENDING}`;
  return path.relative('.', path.join(project, SUITES_NAME, fileName));
}

/** The folder that a suite's paths start at. */
export function projectOf(suiteFile: string): string {
  return path.resolve(suiteFile, '../..');
}

/** How a suite writes a path. */
export function pathInSuite(suiteFile: string, target: string): string {
  return pathFrom(path.dirname(path.resolve(suiteFile)), target);
}
