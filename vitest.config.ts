import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{app,mcp-servers,test}/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // The tests wait on real processes, not on the processor.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
