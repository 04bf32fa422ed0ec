import { defineConfig } from 'vitest/config';
import { define } from './scripts/bundling.mjs';

export default defineConfig({
  define,
  test: {
    globalSetup: 'test/support/globalSetup.ts',
    // Much of a test is start-up and waiting, which leaves a core free.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    env: { ORT_DISABLE_TELEMETRY: '1' },
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{e2e,package,python}/**'],
          globalSetup: [],
        },
      },
      { extends: true, test: { name: 'python', include: ['test/python/*.test.ts'], globalSetup: [] } },
      // VS Code drops the odd click or key while it redraws.
      {
        extends: true,
        test: { name: 'e2e', include: ['test/e2e/*.test.ts'], globalSetup: [], retry: 1, maxWorkers: 1 },
      },
    ],
  },
});
