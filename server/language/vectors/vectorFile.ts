import { createReadStream } from 'node:fs';
import { linesOf } from '../../documents/lines';
import { badInput } from '../../errors';
import { normalise } from '../../numbers';
import { tableOf, type VectorTable } from './wordVectors';

/** These files list the commonest words first, and the rest are mostly noise. */
const MAX_WORDS = 100_000;

/** Reads GloVe's or word2vec's text format: a word and its numbers on each line. */
export async function readVectorFile(file: string): Promise<VectorTable> {
  const vectors = new Map<string, Float32Array>();
  const input = createReadStream(file);
  let width = 0;
  let lineNumber = 0;
  try {
    for await (const line of linesOf(input)) {
      const fields = line.trim().split(/[ \t]+/);
      const isWord2VecHeader = ++lineNumber === 1 && /^\d+ \d+$/.test(fields.join(' '));
      if (isWord2VecHeader || !line.trim()) continue;
      width ||= fields.length - 1;
      const vector = Float32Array.from(fields.slice(-width), Number);
      // A few of GloVe's words hold spaces, but none ends in a number.
      const isTooLong = fields.length > width + 1 && Number.isFinite(Number(fields.at(-width - 1)));
      if (width < 2 || fields.length <= width || isTooLong || !vector.every(Number.isFinite)) {
        throw badInput(
          `Line ${lineNumber} of ${file} is not a word and ${width < 2 ? 'its' : width} numbers. Use GloVe's or word2vec's text format, not the binary one.`,
        );
      }
      normalise(vector);
      const word = fields.slice(0, -width).join(' ').toLowerCase().normalize().replaceAll('_', ' ');
      if (!vectors.has(word)) vectors.set(word, vector);
      if (vectors.size >= MAX_WORDS) break;
    }
  } finally {
    input.destroy();
  }
  if (vectors.size === 0) throw badInput(`${file} has no word vectors. Check the file.`);
  return tableOf([...vectors.keys()], [...vectors.values()]);
}
