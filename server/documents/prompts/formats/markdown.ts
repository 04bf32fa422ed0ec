import { listAt, scalarOf, valueAt } from '../../formats/tree';
import type { Contents } from '../draft';
import { DOUBLE_BRACES, placeholders } from '../languages/placeholders';
import { modelsOf } from '../settings';
import { withFrontMatter } from './frontMatter';

const VARIABLE =
  /\$\{(?:input:([\w-]+)(?::[^{}\n]*)?|(selection|selectedText|file(?:Basename(?:NoExtension)?|Dirname)?|workspaceFolder(?:Basename)?))\}/g;

/** VS Code's `.prompt.md`. */
export function readMarkdownPrompt(source: string): Contents {
  const { tree, body } = withFrontMatter(source);
  const ids = [valueAt(tree.value, 'model'), ...listAt(tree.value, 'model')].map(scalarOf);
  const language =
    body.text.search(VARIABLE) >= 0
      ? placeholders(VARIABLE, ([, input, builtIn = '']) => [input ?? builtIn])
      : DOUBLE_BRACES;
  return {
    format: 'prompt.md',
    drafts: [{ ...body, language }],
    models: ids.flatMap((id) => modelsOf({ id })),
  };
}
