import { readFileSync } from 'node:fs';
import { z } from 'zod/mini';
import { en } from 'zod/locales';
import { badInput, messageOf } from './errors';

z.config(en());

/** Checks parsed JSON against its schema. `complain` turns the first fault into a full message. */
export function validated<T>(
  schema: z.ZodMiniType<T>,
  value: unknown,
  complain: (fault: string) => string,
): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw badInput(complain(`${issue?.path.length ? `${issue.path.join('.')}: ` : ''}${issue?.message ?? ''}`));
}

/** Reads a JSON file that belongs to a model. */
export function readModelJson<T>(file: string, schema: z.ZodMiniType<T>): T {
  const complain = (fault: string) => `${file} cannot be used (${fault}). Save or download the model again.`;
  let value: unknown;
  try {
    value = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw badInput(complain(messageOf(error)), error);
  }
  return validated(schema, value, complain);
}
