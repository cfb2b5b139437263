import { defineConfig } from 'vitest/config';

// These install from the registry, and so are no part of `npm test`.
export default defineConfig({
  test: { include: ['test/e2e/package/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 120_000 },
});
