import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runNpm } from './processes.mjs';

const modifiedAt = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// `npm install` writes its two lockfiles moments apart, in no promised order.
const SAME_INSTALL_MS = 5000;

export async function ensureDependencies() {
  const installedAt = modifiedAt('node_modules/.package-lock.json');
  if (installedAt + SAME_INSTALL_MS >= modifiedAt('package-lock.json')) return;
  console.error('Installing dependencies…');
  await runNpm(['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
}
