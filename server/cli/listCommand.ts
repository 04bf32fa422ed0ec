import { Argument, type Command } from '@commander-js/extra-typings';
import { z } from 'zod/mini';
import { CONSTRAINTS } from '../attack/catalogue/constraints';
import type { Shelf } from '../attack/catalogue/entry';
import { GOALS } from '../attack/catalogue/goals';
import { SEARCHES } from '../attack/catalogue/searches';
import { TRANSFORMATIONS } from '../attack/catalogue/transformations';
import { RECIPES, recipesWith } from '../attack/recipes';
import { badInput } from '../errors';
import { findConfig } from '../workspace/config';
import { type Colours, openOutput } from './output';
import { printable } from './terminal';

const SHELVES: [kind: string, heading: string, Shelf<unknown>][] = [
  ['goal', 'Goals', GOALS],
  ['transformation', 'Transformations', TRANSFORMATIONS],
  ['constraint', 'Constraints', CONSTRAINTS],
  ['search', 'Searches', SEARCHES],
];
const NAME_WIDTH = 24;

interface Item {
  kind: string;
  name: string;
  summary: string;
  citation?: string;
  /** A recipe as flipword.json would have it. */
  definition?: object;
  /** Why a recipe's parts do not fit. */
  problem?: string;
  /** The JSON schema of each. */
  parameters?: Record<string, z.core.JSONSchema.JSONSchema>;
}

function sections(): { heading: string; items: Item[] }[] {
  const recipes = recipesWith(findConfig('.')?.recipes).map((recipe) => {
    const { name, summary, citation, composition } = recipe;
    const heading = !RECIPES.includes(recipe) ? 'Your recipes' : citation ? 'Published recipes' : 'Recipes';
    const item = { kind: 'recipe', name, summary, citation };
    return { heading, item: { ...item, definition: composition?.data, problem: composition?.misfit } };
  });
  return [
    ...Array.from(
      Map.groupBy(recipes, ({ heading }) => heading),
      ([heading, own]) => ({ heading, items: own.map(({ item }) => item) }),
    ),
    ...SHELVES.map(([kind, heading, shelf]) => ({
      heading,
      items: Object.entries(shelf).map(([name, { summary, parameters }]) => ({
        ...{ kind, name, summary },
        parameters: z.toJSONSchema(z.object(parameters)).properties as Item['parameters'],
      })),
    })),
  ];
}

function linesOf(item: Item, isInFull: boolean, { dim, yellow }: Colours): string[] {
  const { name, summary, citation, definition, problem, parameters = {} } = item;
  const defaults = Object.entries(parameters).map(([key, schema]) => `${key}: ${String(schema.default)}`);
  const details = [
    ...(citation ? [citation] : []),
    ...(definition ? JSON.stringify(definition, undefined, 2).split('\n') : []),
    ...Object.values(parameters).map(({ description = '', enum: choices, minimum, maximum }, index) => {
      const range = choices?.join(', ') ?? (maximum === undefined ? '' : `${minimum ?? 0} to ${maximum}`);
      return `${defaults[index] ?? ''}${range && ` (${range})`}. ${description}`;
    }),
  ];
  const brief = isInFull || defaults.length === 0 ? '' : dim(` (${defaults.join(', ')})`);
  return [
    `  ${printable(name).padEnd(NAME_WIDTH - 1)} ${printable(summary)}${brief}`,
    ...(problem ? [yellow(`    Its parts do not fit: ${problem}.`)] : []),
    ...(isInFull ? details.map((line) => `    ${printable(line)}`) : []),
  ];
}

export function addListCommand(program: Command): void {
  program
    .command('list')
    .description('show the recipes, and the parts to compose your own from')
    .addArgument(
      new Argument(
        '[what]',
        'recipes, goals, transformations, constraints or searches; or one name, in full',
      ),
    )
    .option('--json', 'print one JSON object a recipe or part')
    .action(async (asked, { json }) => {
      const what = asked?.toLowerCase();
      const isNamed = ({ name }: Item) => name.toLowerCase() === what;
      const shown = sections()
        .map(({ heading, items }) => ({
          heading,
          items: !what || heading.toLowerCase().split(' ').at(-1) === what ? items : items.filter(isNamed),
        }))
        .filter(({ items }) => items.length > 0);
      if (shown.length === 0)
        throw badInput(`There is no recipe or part "${asked ?? ''}". Run "flipword list" to see them all.`);
      const output = openOutput(undefined, []);
      await output.write(
        shown.flatMap(({ heading, items }, index) =>
          json
            ? items.map((item) => JSON.stringify(item))
            : [
                `${index > 0 ? '\n' : ''}${output.colours.bold(`${heading}:`)}`,
                ...items.flatMap((item) => linesOf(item, isNamed(item), output.colours)),
              ],
        ),
      );
    });
}
