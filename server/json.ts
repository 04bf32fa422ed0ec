import { readFileSync } from 'node:fs';
import { z } from 'zod/mini';
import { en } from 'zod/locales';
import { badInput, messageOf } from './errors';

z.config(en());

export const name = z.string().check(z.minLength(1));

/** An optional setting, with what an editor shows beside it. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string) {
  return z.optional(schema).check(z.describe(description));
}

/** Checks parsed JSON against its schema. `complain` turns the first fault into a full message. */
export function validated<T>(
  schema: z.ZodMiniType<T>,
  value: unknown,
  complain: (fault: string) => string,
): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw badInput(complain(faultOf(parsed.error.issues)));
}

/** Of a union's branches, the one that the value's type fits says most. */
function faultOf([issue]: z.core.$ZodIssue[], outer: PropertyKey[] = []): string {
  const path = [...outer, ...(issue?.path ?? [])];
  const branches = issue?.code === 'invalid_union' ? issue.errors : [];
  const nearest = branches.find(([first]) => first?.code !== 'invalid_type' || first.path.length > 0);
  return nearest
    ? faultOf(nearest, path)
    : `${path.length > 0 ? `${path.join('.')}: ` : ''}${issue?.message ?? ''}`;
}

/** Reads a JSON file that belongs to a model, unless its `text` is already at hand. */
export function readModelJson<T>(file: string, schema: z.ZodMiniType<T>, text?: string): T {
  const complain = (fault: string) => `${file} cannot be used (${fault}). Save or download the model again.`;
  let value: unknown;
  try {
    value = JSON.parse(text ?? readFileSync(file, 'utf8'));
  } catch (error) {
    throw badInput(complain(messageOf(error)), error);
  }
  return validated(schema, value, complain);
}
