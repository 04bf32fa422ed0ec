import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { bindingOf, CONFIG_VERSION, parseConfig, pathFrom } from './config';

/** The text of flipword.json once `file` is bound to `model`. The rest, comments included, stays as it was. */
export function withModelBound(configText: string, configFile: string, file: string, model: string): string {
  const text = configText.trim() ? configText : `{\n  "version": ${CONFIG_VERSION}\n}\n`;
  const config = parseConfig(text, configFile);
  const change = (path: JSONPath, value: unknown, isArrayInsertion = false) =>
    applyEdits(
      text,
      modify(text, path, value, { isArrayInsertion, formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );

  const files = pathFrom(configFile, file).replace(/[*?[\]{}()!+@|]/g, '\\$&');
  const current = bindingOf(config, file);
  if (current?.files === files) return change(['bindings', config.bindings.indexOf(current), 'model'], model);
  // A glob also serves other files, so this one gets a copy of it, ahead of it.
  return change(['bindings', 0], { ...current, files, model }, true);
}
