import { bindingOf, parseConfig, pathFrom } from './config';
import { type Binding, CONFIG_VERSION } from './configSchema';
import { orNewFile, withValue } from './projectFile';

export type BindingChanges = Omit<Binding, 'files'>;

/** The text of flipword.json once the binding of `file` has `changes`. The rest, comments included, stays as it was. */
export function withBinding(
  configText: string,
  configFile: string,
  file: string,
  changes: BindingChanges,
): string {
  const text = orNewFile(configText, CONFIG_VERSION);
  const config = parseConfig(text, configFile);
  const files = pathFrom(configFile, file).replace(/[*?[\]{}()!+@|]/g, '\\$&');
  const current = bindingOf(config, file);
  // A prompt in code has a binding of its own, which would hide its file's.
  const own = config.bindings.filter((binding) => binding.files.startsWith(`${pathFrom(configFile, file)}#`));
  if (current?.files === files) own.push(current);
  // A glob also serves other files, so this one gets a copy of it, ahead of it.
  if (own.length === 0) return withValue(text, ['bindings', 0], { ...current, files, ...changes }, true);
  return own
    .flatMap((binding) =>
      Object.entries(changes).map((change) => [config.bindings.indexOf(binding), ...change] as const),
    )
    .reduce((json, [index, key, value]) => withValue(json, ['bindings', index, key], value), text);
}
