import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of server/. Each may import only from those before it. */
const LAYERS = [
  'text',
  'documents',
  'runtime',
  'models',
  'language',
  'attack',
  'analyses',
  'workspace',
  'lsp',
  'cli',
];

const inferenceOnly = {
  group: ['onnxruntime-node'],
  message: 'Only the inference process may load this.',
};
const toolkitOnly = { group: ['@vscode/webview-ui-toolkit'], message: 'Use webview/controls.tsx.' };
const noAnalysis = {
  regex:
    '^(\\.\\./)+server/(?!(lsp/(\\w+P|p)rotocol|workspace/fileNames|documents/extensions|runtime/checkpoint/files|errors|numbers|analyses/(prompts/wording|explain/titles)|text/(differences|edits|excerpts|spans))$)',
  allowTypeImports: true,
  message: 'Analysis belongs in the server.',
};
const restrict = (files, ...patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const laterLayers = (layer) => ({
  regex: `^(\\.\\./)+(${[...LAYERS.slice(LAYERS.indexOf(layer) + 1), 'extension', 'webview'].join('|')})/`,
  message: `server/${layer} may import only from the layers before it.`,
});

export default defineConfig(
  { ignores: ['dist', '.tools', 'test-results'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['test/**/*.ts'],
    extends: [typescript.configs.recommended],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or the test ends before the property is checked.',
        },
      ],
    },
  },
  {
    files: ['{extension,server,webview,bench}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
  // A page's handlers are one call each.
  {
    files: ['webview/**/*.tsx'],
    rules: { '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }] },
  },
  LAYERS.map((layer) => restrict([`server/${layer}/**/*.ts`], laterLayers(layer), inferenceOnly)),
  restrict(['server/runtime/inference/*.ts'], laterLayers('runtime')),
  restrict(['extension/**/*.ts', 'webview/**/*.{ts,tsx}'], inferenceOnly, toolkitOnly, noAnalysis),
  restrict(['webview/controls.tsx'], noAnalysis),
);
