import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locate, parseDataSet } from '../../server/documents/dataSet';
import { contains, spansOf } from '../../server/text/spans';
import { SEEDED } from '../support/properties';
import { FORMATS } from './generatedFiles';

test.each(FORMATS)(
  'every character of $name maps back to where it is written',
  async ({ name, files, label, decode }) => {
    await fc.assert(
      fc.property(files, ({ texts, source }) => {
        const { examples } = parseDataSet(source, name);
        expect(examples.map((example) => [example.text, example.label])).toEqual(
          texts.map((text) => [text, label]),
        );
        for (const example of examples) {
          const spans = spansOf(example.text, /\S/gu);
          const places = spans.map((span) => locate(source, example, span));
          const characters = spans.map(({ start, end }) => example.text.slice(start, end));
          expect(
            places.map(({ start, end }, index) => decode(source.slice(start, end), characters[index])),
          ).toEqual(characters);
          expect(
            places.every(
              (place, index) => contains(example.span, place) && place.start >= (places[index - 1]?.end ?? 0),
            ),
          ).toBe(true);
        }
      }),
      { ...SEEDED, numRuns: 100 },
    );
  },
);

test.each([
  '"a \\U0001F60D\\x41\\\n    \\ b\\  \n\n   end"',
  '>2+\n      a\n    b\n\n\n    c\n     d\n\n    end\n\n',
  '|- # note\n\n    a\n  \n      b\n    end',
  "&x !!str 'it''s  \n\n\n   the end'",
])('the last word of the YAML scalar %j is found', (scalar) => {
  const source = `- text: ${scalar}\n  label: 1\n`;
  const [example] = parseDataSet(source, 'a.yaml').examples;
  const [start, written] = [example.text, source].map((text) => text.indexOf('end'));
  expect(locate(source, example, { start, end: start + 3 })).toEqual({ start: written, end: written + 3 });
});
