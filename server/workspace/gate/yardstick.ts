// How near a number or a text must be to count as right. Results under two yardsticks cannot be compared.
import { z } from 'zod/mini';
import { badInput } from '../../errors';
import type { Model } from '../../models/model';
import { settingsSchema } from '../../models/settings';
import type { ModelSource } from '../../models/source';

export const yardstickSchema = z.partial(z.pick(settingsSchema, { tolerance: true, goal: true }));
export type Yardstick = z.infer<typeof yardstickSchema>;

export function yardstickOf({ decision: { tolerance, goal } = {} }: Model): Yardstick | undefined {
  return (tolerance ?? goal) === undefined ? undefined : { tolerance, goal };
}

/** The model under a baseline's yardstick, unless it was given one of its own. */
export function heldTo(source: ModelSource, yardstick: Yardstick | undefined): ModelSource {
  const { settings } = source;
  return (settings.tolerance ?? settings.goal) === undefined
    ? { ...source, settings: { ...settings, ...yardstick } }
    : source;
}

export function refuseOtherYardstick(model: Model, yardstick: Yardstick | undefined, file: string): void {
  const [before, now] = [describe(yardstick), describe(yardstickOf(model))];
  if (before !== now)
    throw badInput(
      `${file} was scored with ${before}, and this run has ${now}. Use the same, or accept the change with "flipword test --update".`,
    );
}

function describe({ tolerance, goal }: Yardstick = {}): string {
  const parts = [goal && `the goal "${goal}"`, tolerance && `a tolerance of ${tolerance}`];
  return parts.filter(Boolean).join(' and ') || 'the default goal';
}
