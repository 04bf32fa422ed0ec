import { z } from 'zod/mini';
import { DEFAULT_DIRECTION_TOLERANCE } from '../analyses/behaviour/expectations';
import { BUILT_IN_LISTS } from '../analyses/behaviour/lists';
import { TEXT_CHANGES } from '../analyses/behaviour/test';
import { described, name } from '../json';
import { formatVersion } from './projectFile';

export const BEHAVIOUR_VERSION = 1;
export const DEFAULTS = { samples: 100, sweepSamples: 5, variants: 3 };
export const MAX_SAMPLES = 10_000;
const MAX_VARIANTS = 100;

/** An editor's YAML reader takes `1` for a number, where ours keeps its spelling. */
const scalar = z.union([name, z.number(), z.boolean()], {
  error: 'write a text, in quotes if it has ": " or starts with "{"',
});
const text = z.pipe(scalar, z.transform(String));
const texts = z.pipe(
  z.union([scalar, z.array(scalar).check(z.minLength(1))], {
    error: 'write a text or a list of texts, each in quotes if it has ": " or starts with "{"',
  }),
  z.transform((value) => [value].flat().map(String)),
);
const count = (most: number) => z.int().check(z.positive(), z.lte(most));
const SHARE = { error: 'write a share from 0 to 1, such as 0.05' };

/** A file gives these to all its tests, and a test may have its own. */
const shared = {
  samples: described(count(MAX_SAMPLES), `The most cases in a test. The default is ${DEFAULTS.samples}.`),
  variants: described(
    count(MAX_VARIANTS),
    `The most changed texts in a case. The default is ${DEFAULTS.variants}.`,
  ),
  maxFailureRate: described(
    z.number(SHARE).check(z.gte(0, SHARE), z.lte(1, SHARE)),
    'The share of cases that may fail. The default is 0.',
  ),
};

const test = z.strictObject({
  name: described(text, 'What it checks. The default is its first template.'),
  capability: described(text, 'Its row in the grid, such as Negation.'),
  template: described(texts, 'One text or several, with slots: {list}, {a:list}, {List}, {list2}.'),
  pairedWith: described(text, 'For a model that reads pairs: the template of the text that comes first.'),
  data: described(name, 'A data file whose rows take the place of a template.'),
  vary: described(name, 'The change: this slot takes other values.'),
  becomes: described(texts, 'The change: the text becomes this template, with the same values.'),
  append: described(texts, 'The change: one of these is put after the text.'),
  prepend: described(texts, 'The change: one of these is put before the text.'),
  change: described(z.enum(TEXT_CHANGES), 'The change: a typo, another first name, or another place.'),
  expect: described(texts, 'A label, "not" and a label, or a list of those.'),
  mustNotRaise: described(text, 'The label whose score the change must not raise.'),
  mustNotLower: described(text, 'The label whose score the change must not lower.'),
  tolerance: described(
    z.number().check(z.nonnegative()),
    `A move of the score that is let pass. For a directional test the default is ${DEFAULT_DIRECTION_TOLERANCE}.`,
  ),
  sweep: described(name, 'Ranks every value of this list by how far it moves the score.'),
  score: described(text, 'For a sweep: the label whose score is measured.'),
  ...shared,
});

export const behaviourSchema = z.strictObject({
  version: formatVersion(BEHAVIOUR_VERSION),
  model: described(
    name,
    "A name from flipword.json, or a model as --model takes it. The default is this file's binding.",
  ),
  prompt: described(
    name,
    'For a generative model: a prompt file, FILE#CONSTANT, or a template with {{variables}}.',
  ),
  labels: described(z.record(z.string(), text), "This file's labels to the model's."),
  skipUnsuited: described(
    z.boolean(),
    'Skips a test that needs a label or scores that the model lacks, which is otherwise an error.',
  ),
  ...shared,
  lists: described(
    z.record(z.string(), z.array(text).check(z.minLength(1))),
    `The values of the templates' slots. Built in: ${[...BUILT_IN_LISTS.keys()].join(', ')}.`,
  ),
  tests: described(z.array(test), 'What `flipword behave` runs.'),
});

export type WrittenSuite = z.infer<typeof behaviourSchema>;
export type WrittenTest = z.infer<typeof test>;
