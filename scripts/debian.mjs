import { spawnSync } from 'node:child_process';
import { isOnPath, run, StepError } from './processes.mjs';

// Ubuntu 24.04 and Debian 13 renamed some libraries, with this ending.
const NAME_ENDINGS = ['', 't64'];

const succeeds = (command, args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0;
const isInstalled = (name) => NAME_ENDINGS.some((ending) => succeeds('dpkg', ['-s', name + ending]));
const currentName = (name) => (succeeds('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name);

/** Installs what is missing when root, and otherwise names it. Does nothing on other systems. */
export async function ensureDebianPackages(names) {
  if (!isOnPath('dpkg')) return;
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  if (process.getuid() !== 0) {
    const command = `sudo apt-get install ${missing.map(currentName).join(' ')}`;
    throw new StepError(`Some system packages are missing. Install them with:\n  ${command}`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-q'], { env });
  await run('apt-get', ['install', '-y', '-q', '--no-install-recommends', ...missing.map(currentName)], {
    env,
  });
}
