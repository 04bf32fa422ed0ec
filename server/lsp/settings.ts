import { z } from 'zod/mini';
import { IDLE_MINUTES } from '../runtime/inferenceProcess';
import { DEFAULT_SEVERITIES, PROMPT_CODES, ROW_CODES, SEVERITIES } from '../workspace/codes';
import { DEFAULT_THRESHOLDS } from '../workspace/findings';

const { typoRate, rewordingValidity } = DEFAULT_THRESHOLDS;

/** The editor marks a value that is out of range where it is written, so here it only falls back. */
const number = (fallback: number, least: number, most = Infinity) =>
  z.catch(z.number().check(z.gte(least), z.lte(most)), fallback);
const group = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.catch(z.object(shape), z.object(shape).parse({}));

/** The `flipword` section of the editor's settings. package.json describes each. */
export const settingsSchema = group({
  diagnostics: group({
    typoRate: number(typoRate, 0.01, 1),
    rewordingValidity: number(rewordingValidity, rewordingValidity, 1),
    maxPerFile: number(100, 1),
    severity: group(
      Object.fromEntries(
        [...ROW_CODES, ...PROMPT_CODES].map((code) => [
          code,
          z.catch(z.enum([...SEVERITIES, 'off']), DEFAULT_SEVERITIES[code]),
        ]),
      ),
    ),
  }),
  codeLens: z.catch(z.boolean(), true),
  idleMinutes: number(IDLE_MINUTES, 0.05, 24 * 60),
});

export type Settings = z.infer<typeof settingsSchema>;
