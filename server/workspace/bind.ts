import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { bindingOf, parseConfig, pathFrom } from './config';
import { type Binding, CONFIG_VERSION } from './configSchema';

export type BindingChanges = Omit<Binding, 'files'>;

/** The text of flipword.json once the binding of `file` has `changes`. The rest, comments included, stays as it was. */
export function withBinding(
  configText: string,
  configFile: string,
  file: string,
  changes: BindingChanges,
): string {
  const text = configText.trim() ? configText : `{\n  "version": ${CONFIG_VERSION}\n}\n`;
  const config = parseConfig(text, configFile);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const change = (json: string, path: JSONPath, value: unknown, isArrayInsertion = false) =>
    applyEdits(json, modify(json, path, value, { isArrayInsertion, formattingOptions }));

  const files = pathFrom(configFile, file).replace(/[*?[\]{}()!+@|]/g, '\\$&');
  const current = bindingOf(config, file);
  // A glob also serves other files, so this one gets a copy of it, ahead of it.
  if (current?.files !== files) return change(text, ['bindings', 0], { ...current, files, ...changes }, true);
  const index = config.bindings.indexOf(current);
  return Object.entries(changes).reduce(
    (json, [key, value]) => change(json, ['bindings', index, key], value),
    text,
  );
}
