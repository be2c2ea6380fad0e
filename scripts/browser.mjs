import { ensureDebianPackages } from './debian.mjs';
import { isOnPath } from './processes.mjs';

/** Names a browser for the tests of `serve`. Without one in TOOLTRAIL_BROWSER, they use the installed Chrome. */
export async function ensureBrowser() {
  if (process.env.TOOLTRAIL_BROWSER || process.platform !== 'linux' || isOnPath('google-chrome')) return;
  await ensureDebianPackages(['chromium']);
  const { default: which } = await import('which');
  process.env.TOOLTRAIL_BROWSER = (await which('chromium', { nothrow: true })) ?? '';
}
