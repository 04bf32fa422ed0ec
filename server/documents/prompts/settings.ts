import type { Parameters } from '../../text/messages';
import { isObject, scalarOf, valueAt } from '../formats/tree';
import type { NamedModel } from './prompt';

/** The first of these keys that has a text. */
export function textOf(settings: unknown, ...keys: string[]): string | undefined {
  return keys.map((key) => scalarOf(valueAt(settings, key))).find(Boolean);
}

/** Under any of the names that the formats give them. */
export function parametersOf(settings: unknown): Parameters {
  const numberOf = (...keys: string[]) => {
    const number = Number(textOf(settings, ...keys));
    return Number.isFinite(number) ? number : undefined;
  };
  const format = valueAt(settings, 'response_format');
  const stop = ['stop', 'stopSequences', 'stop_sequences']
    .flatMap((key) => [valueAt(settings, key)].flat())
    .flatMap((each) => scalarOf(each) || []);
  return withoutGaps({
    maxTokens: numberOf('maxTokens', 'max_tokens', 'maxOutputTokens', 'max_completion_tokens', 'num_predict'),
    temperature: numberOf('temperature'),
    topP: numberOf('topP', 'top_p'),
    seed: numberOf('seed'),
    stop: stop.length > 0 ? stop : undefined,
    responseFormat: isObject(format) ? format : undefined,
  });
}

/** None without an id. */
export function modelsOf({ provider, id, endpoint, apiVersion }: Partial<NamedModel>): NamedModel[] {
  if (!id) return [];
  const others = {
    provider: provider?.toLowerCase().replace(/^azure[-_]?openai$/, 'azure'),
    endpoint: endpoint && withPlainReference(endpoint),
    apiVersion: apiVersion && withPlainReference(apiVersion),
  };
  return [{ id: withPlainReference(id), ...withoutGaps(others) }];
}

/** The formats' ways to name an environment variable, as one. */
function withPlainReference(text: string): string {
  return text.replace(/^\$\{env:(\w+)(?::.*)?\}$|^\{\{\s*env\.(\w+)\s*\}\}$/i, '${env:$1$2}');
}

function withoutGaps<T extends object>(object: T): Partial<T> {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Partial<T>;
}
