import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { InvalidArgumentError } from 'commander';

const load = createRequire(import.meta.url);

/** Runs the desktop app, and ends when it does. */
export async function openWindow(paths: string[]) {
  const missing = paths.find((path) => !existsSync(path));
  if (missing)
    throw new InvalidArgumentError(`${missing} is neither a command nor a path. See tooltrail --help.`);

  // Under plain Node, the package exports the path of its binary.
  const electron = load('electron') as string;
  const app = dirname(load.resolve('tooltrail/package.json'));
  const sandboxFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [...sandboxFlags, app, ...paths], { stdio: 'inherit', env });
  process.once('SIGTERM', () => child.kill());
  const [exitCode] = (await once(child, 'exit')) as [number | null];
  if (exitCode !== 0) process.exitCode = 1;
}
