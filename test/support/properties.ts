import * as fc from 'fast-check';

export const SEEDED = { seed: 20270102, numRuns: 300 };

/** Text full of what trips parsers and offsets. */
export const awkwardText = fc
  .array(
    fc.constantFrom(
      'film',
      'Good',
      ' ',
      ',',
      ';',
      '"',
      '\\',
      '\n',
      '\r\n',
      '\t',
      '😍',
      'é',
      'e\u0301',
      '好',
      "'",
      '-',
    ),
    {
      maxLength: 12,
    },
  )
  .map((pieces) => pieces.join(''));
