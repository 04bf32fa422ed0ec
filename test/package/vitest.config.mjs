// Apart from the other tests, whose set-up needs a build and downloads models.
import { defineConfig } from 'vitest/config';

// .ci/run gives these tests only the time that the others leave.
const TIMEOUT_MS = 900_000;

export default defineConfig({
  test: { include: ['test/package/*.test.ts'], testTimeout: TIMEOUT_MS, hookTimeout: TIMEOUT_MS },
});
