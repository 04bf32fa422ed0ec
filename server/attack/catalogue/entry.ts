import { z } from 'zod/mini';
import { defined } from '../../errors';

type Shape = Record<string, z.ZodMiniType>;
type Values<Parameters extends Shape> = { [Name in keyof Parameters]: z.output<Parameters[Name]> };

/** A part that can be asked for by name. Each parameter has a default, so the name alone will do. */
export interface Entry<Part, Parameters extends Shape = Shape> {
  summary: string;
  parameters: Parameters;
  make(values: Values<Parameters>): Part;
}

export type Shelf<Part> = Record<string, Entry<Part>>;

/** A part of `Parts` as a recipe writes it. */
export type Choice<Parts extends Shelf<unknown>> = {
  [Name in keyof Parts]: Name | ({ part: Name } & Partial<Values<Parts[Name]['parameters']>>);
}[keyof Parts & string];

/** What a choice is once it has been checked. */
export type Chosen = string | { part: string };

export function entriesOf<Part>() {
  return <Parameters extends Shape>(
    summary: string,
    parameters: Parameters,
    make: (values: Values<Parameters>) => Part,
  ): Entry<Part, Parameters> => ({ summary, parameters, make });
}

export function choiceSchemaOf(shelf: Shelf<unknown>, noun: string): z.ZodMiniType<Chosen> {
  const names = Object.keys(shelf);
  const error = `name a ${noun}, alone or as "part". Choose one of: ${names.join(', ')}`;
  const [first, ...rest] = Object.entries(shelf).map(([name, { summary, parameters }]) =>
    z.strictObject({ ...parameters, part: z.literal(name) }).check(z.describe(summary)),
  );
  return z.union([
    z.discriminatedUnion('part', [defined(first), ...rest], { error }),
    z.enum(names, { error }),
  ]);
}

export function madeFrom<Part>(shelf: Shelf<Part>, chosen: Chosen): Part & { name: string } {
  const { part: name, ...given } = typeof chosen === 'string' ? { part: chosen } : chosen;
  const entry = defined(shelf[name]);
  return { ...entry.make(z.object(entry.parameters).parse(given)), name };
}

export function withDefault<Schema extends z.ZodMiniType>(
  schema: Schema,
  usual: z.core.util.NoUndefined<z.output<Schema>>,
  description: string,
) {
  return z._default(schema, usual).check(z.describe(description));
}

export function whole(least: number, most: number) {
  return z.int().check(z.gte(least), z.lte(most));
}

export function between(least: number, most: number) {
  return z.number().check(z.gte(least), z.lte(most));
}
