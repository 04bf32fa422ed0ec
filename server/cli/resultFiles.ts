import { openOutput, type Output } from './output';

const DOCUMENTS = ['csv', 'junit'] as const;
type Format = (typeof DOCUMENTS)[number];

/** The main output, and the documents that are written whole at the end. A bad path is refused before the run. */
export function openResultFiles(
  options: Partial<Record<'out' | Format, string>>,
  inputs: (string | undefined)[],
) {
  const taken = [...inputs];
  const open = (name: 'out' | Format) => {
    const opened = openOutput(options[name], taken, { flag: `--${name}` });
    taken.push(options[name]);
    return opened;
  };
  const output = open('out');
  const documents = new Map<Format, Output>();
  for (const format of DOCUMENTS) if (options[format] !== undefined) documents.set(format, open(format));
  return {
    output,
    writeDocument: async (format: Format, text: () => string) => documents.get(format)?.write(text()),
    close: () => {
      for (const each of [output, ...documents.values()]) each.close();
    },
  };
}
