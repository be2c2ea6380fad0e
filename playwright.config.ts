import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // Elsewhere, one process cannot keep another from a file.
  testIgnore: process.platform === 'win32' ? [] : ['windows.spec.ts'],
  // Windows on one display take the focus from each other, which closes menus.
  workers: 1,
  forbidOnly: true,
  reporter: 'list',
  // No test measures time. These only end a hang, so they leave room for a busy machine.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 20_000 },
});
