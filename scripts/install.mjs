import { modifiedAt, runNpm } from './processes.mjs';

// `npm install` writes its two lockfiles moments apart, in no promised order.
const SAME_INSTALL_MS = 5000;

export async function ensureDependencies() {
  const installedAt = modifiedAt('node_modules/.package-lock.json');
  if (installedAt + SAME_INSTALL_MS >= modifiedAt('package-lock.json')) return;
  console.error('Installing dependencies…');
  // No dependency needs its scripts, and ours would start this one again.
  await runNpm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    stdio: ['ignore', process.stderr, 'inherit'],
  });
}
