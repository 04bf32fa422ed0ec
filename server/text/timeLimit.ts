import { createContext, Script } from 'node:vm';
import { lazy } from '../collections';
import { badInput } from '../errors';

const LIMIT_MS = 1000;

const runner = lazy(() => ({ script: new Script('work()'), context: createContext() }));

/** Stops work whose length a file decides, such as a pattern that backtracks. Only `vm` can interrupt that. */
export function withinTimeLimit<T>(subject: string, work: () => T): T {
  const { script, context } = runner();
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: LIMIT_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw badInput(`${subject} ran for over a second. Simplify it.`);
  }
}
