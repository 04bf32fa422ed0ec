import path from 'node:path';
import { badInput } from '../errors';
import { openOutput, type Output, refuseInput } from './output';

const DOCUMENTS = ['csv', 'sarif', 'junit'] as const;
export type DocumentFormat = (typeof DOCUMENTS)[number];

/** The main output, and the other formats that are asked for. None is emptied if one is an input or another's file. */
export function openResultFiles(
  options: Partial<Record<DocumentFormat | 'out' | 'baseline', string>>,
  inputs: (string | undefined)[],
  keptBytes?: number,
) {
  const written = [...DOCUMENTS, 'out', 'baseline'] as const;
  const paths = written.map((name) => options[name] && path.resolve(options[name]));
  const repeat = paths.findIndex((each, index) => each && paths.indexOf(each) < index);
  if (repeat >= 0) {
    const flags = [paths.indexOf(paths[repeat]), repeat].map((index) => `--${written[index] ?? ''}`);
    throw badInput(`${flags.join(' and ')} name the same file. Give each its own.`);
  }
  for (const name of [...DOCUMENTS, 'out'] as const) refuseInput(options[name], inputs, `--${name}`);

  const documents: Partial<Record<DocumentFormat, Output>> = {};
  for (const name of DOCUMENTS.filter((each) => options[each] !== undefined))
    documents[name] = openOutput(options[name], [], { flag: `--${name}` });
  const output = openOutput(options.out, [], { keptBytes });
  return {
    output,
    documents,
    close: () => {
      for (const each of [output, ...Object.values(documents)]) each.close();
    },
  };
}
