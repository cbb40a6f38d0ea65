import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results/package',
  timeout: 60_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: 'list',
});
