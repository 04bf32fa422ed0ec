import { z } from 'zod/mini';
import { FALSE_ALARM_RATES } from '../analyses/flags/flags';
import { definitionSchema } from '../attack/definition';
import { KINDS } from '../attack/kinds';
import { RECIPES } from '../attack/recipes';
import { described, name } from '../json';
import { settingsSchema } from '../models/settings';
import { PROMPT_CODES, ROW_CODES } from './codes';
import { formatVersion } from './projectFile';

export const CONFIG_VERSION = 1;

const column = z.pipe(z.union([name, z.int().check(z.positive())]), z.transform(String));

const SOURCES =
  'A folder, a hub id, a URL, fit:FILE, zero-shot, command:PROGRAM, tei:, hf:, kserve: or mlflow: and a URL, or openai:, ollama: or azure: and NAME@URL.';
const model = z.union([
  name.check(z.describe(SOURCES)),
  z.extend(settingsSchema, { source: name.check(z.describe(SOURCES)) }),
]);

const binding = z.strictObject({
  files: name.check(z.describe('A glob, relative to this file, or FILE#CONSTANT for a prompt in code.')),
  model: described(model, `A name from "models", or a model as it would be written there.`),
  cases: described(name, 'For a prompt: the data file that has its test cases.'),
  textColumn: described(column, 'The name or number of the column to attack. Dots reach into nested fields.'),
  labelColumn: described(
    z.nullable(z.union([column, z.array(column).check(z.minLength(1))])),
    'The column with the label; a list of 0/1 columns, one for each label; or null for none.',
  ),
  pair: described(
    z.nullable(z.tuple([column, column])),
    'Two columns that the model reads together, or null for one text.',
  ),
  labels: described(z.record(z.string(), name), "The file's labels to the model's."),
  reference: described(name, 'The data file that rows are compared with, such as the training set.'),
});

export const ignored = z.strictObject({
  code: z.enum([...ROW_CODES, ...PROMPT_CODES]),
  text: name,
  pairedWith: described(name, 'Only where this is the other text of the pair.'),
  label: described(name, 'Only while the row has this label.'),
});

function takenIn(own: object): string | undefined {
  return Object.keys(own).find((each) => RECIPES.some((recipe) => recipe.name === each.toLowerCase()));
}

export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: formatVersion(CONFIG_VERSION),
  models: z._default(
    described(z.record(z.string(), model), 'Short names for models. --model takes them too.'),
    {},
  ),
  bindings: z._default(described(z.array(binding), 'The first whose glob matches a file applies to it.'), []),
  protectedWords: described(z.array(name), 'Words and phrases that are never edited, in any case.'),
  without: described(z.array(z.enum(KINDS)), 'Kinds of edit to leave out.'),
  notSame: described(
    z.array(z.tuple([z.string(), z.string()])),
    'Pairs of words or phrases that are never exchanged, because they do not mean the same.',
  ),
  ignore: described(
    z.array(ignored),
    'Findings that are not shown, each by its code and the text of its row.',
  ),
  falseAlarmRate: described(
    z.number().check(z.gte(FALSE_ALARM_RATES.least), z.lte(FALSE_ALARM_RATES.most)),
    `The share of ordinary rows that may be flagged as out of distribution. The default is ${FALSE_ALARM_RATES.usual}.`,
  ),
  recipes: described(
    z.record(name, definitionSchema).check(
      z.refine((own) => takenIn(own) === undefined, {
        error: ({ input }) =>
          `Flipword has a recipe "${takenIn(input as object) ?? ''}", so give yours another name`,
      }),
    ),
    'Attacks of your own, by the name that --recipe takes. "flipword list" shows their parts.',
  ),
  paraphraser: described(model, 'A chat model that writes the paraphrases of the recipe "paraphrase".'),
  vectors: described(name, 'A GloVe or word2vec text file to take neighbouring words from.'),
});

export type ModelEntry = z.infer<typeof model>;
export type Binding = z.infer<typeof binding>;
export type Ignored = z.infer<typeof ignored>;
