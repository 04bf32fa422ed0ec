import { z } from 'zod/mini';
import { described, name } from '../json';
import { formatVersion } from './projectFile';

export const CASES_VERSION = 1;

export const checksSchema = z.array(
  z.strictObject({ type: name, value: z.optional(z.union([z.string(), z.array(z.string())])) }),
);

const savedCase = z.strictObject({
  text: name.check(z.describe('What the model is given.')),
  expected: name.check(z.describe('The answer that it should give, in its own labels.')),
  file: described(name, 'The file that it came from, whose binding chooses the model.'),
  model: described(name, 'The model to test, in place of that one.'),
  original: described(name, 'The text that it is a variant of.'),
  before: described(name, 'In a pair, the text that the model reads before it.'),
  after: described(name, 'In a pair, the text that the model reads after it.'),
  variable: described(name, 'For a prompt: the variable that takes the text.'),
  values: described(z.record(z.string(), z.unknown()), "The prompt's other variables."),
  checks: described(checksSchema, 'What the reply must pass.'),
  knownFailure: described(z.boolean(), 'The model is known to fail it, so that does not fail the run.'),
});

export const casesSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: formatVersion(CASES_VERSION),
  cases: z._default(described(z.array(savedCase), 'What `flipword test` runs.'), []),
});

export type SavedCase = z.infer<typeof savedCase>;
