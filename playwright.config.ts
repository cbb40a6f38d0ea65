import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/window',
  testMatch: '*.spec.ts',
  globalSetup: './test/window/support/build.ts',
  // The windows share one display, and with it the focus and the clipboard.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
