import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import type { RuleCase } from '../analyses/rules/rules';
import type { Example } from '../documents/dataSet';
import { readTextFile } from '../documents/file';
import { badInput, defined } from '../errors';
import type { ModelSource } from '../models/source';
import { plural } from '../numbers';
import { setUpOf } from '../workspace/caseModels';
import { identityOf, readCases, savedCaseOf } from '../workspace/cases';
import { CASES_VERSION, type SavedCase } from '../workspace/caseSchema';
import { nearestFile, pathFrom } from '../workspace/config';
import { CASES_NAME, CONFIG_NAME } from '../workspace/fileNames';
import { orNewFile, withEntry } from '../workspace/projectFile';
import type { Origin } from './input';

/** Gives what saves cases and says what it did. It refuses at once if they could not be saved, or run as they were found. */
export function caseSaver({ file, config, binding }: Origin, source: ModelSource, chosenModel?: string) {
  const casesFile = config
    ? path.join(path.dirname(config.file), CASES_NAME)
    : (nearestFile('.', CASES_NAME) ?? path.resolve(CASES_NAME));
  const isBound = chosenModel === undefined && (binding?.model !== undefined || !!source.prompt);
  const common = {
    file: pathFrom(casesFile, path.resolve(defined(file))),
    model: isBound ? undefined : (chosenModel ?? source.name),
  };
  if (!isDeepStrictEqual(runAs(casesFile, common), essenceOf(source))) {
    throw badInput(
      `Saved cases would not be run with this model and its options. Bind ${file ?? ''} to it in ${CONFIG_NAME}, and leave them off the command line.`,
    );
  }
  const read = () => {
    const text = orNewFile(existsSync(casesFile) ? readTextFile(casesFile) : '', CASES_VERSION);
    return { text, count: readCases(casesFile, text).length };
  };
  read();

  return (cases: RuleCase<Example>[]): string => {
    const before = read();
    const text = cases.reduce((soFar, { subject, original, flip }) => {
      const found = { text: flip.text, expected: original.prediction, ...common };
      const value = savedCaseOf(subject, found, !!source.prompt);
      return withEntry<SavedCase>(soFar, { list: 'cases', value, identityOf });
    }, before.text);
    const added = readCases(casesFile, text).length - before.count;
    if (added > 0) writeFileAtomic.sync(casesFile, text);
    const known = added < cases.length ? ` It had ${cases.length - added} already.` : '';
    return `Saved ${plural(added, 'case')} in ${path.relative('.', casesFile)}, as known failures.${known}`;
  };
}

function runAs(casesFile: string, common: Partial<SavedCase>): unknown {
  try {
    return essenceOf(setUpOf(casesFile, { text: '', expected: '', ...common }).source);
  } catch {
    // Such as a folder that is named from another place.
    return undefined;
  }
}

/** What its answers depend on. A cap or a key does not change them. */
function essenceOf(source: ModelSource): unknown {
  const settings = { ...source.settings, maxQueries: undefined, headers: undefined, prompt: undefined };
  return JSON.parse(JSON.stringify({ ...source, settings, namedBy: undefined, columns: undefined }));
}
