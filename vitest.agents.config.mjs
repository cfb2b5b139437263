import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/e2e/agents/**/*.test.ts'],
    globalSetup: 'test/e2e/agents/install.ts',
    // A real agent takes a core and some hundreds of megabytes.
    maxWorkers: 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
