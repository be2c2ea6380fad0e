import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { useTempHome } from './home.ts';

export const CLI = fileURLToPath(new URL('../../out/main/cli.js', import.meta.url));

/** Root may read anything, so a test of permissions takes that right away. */
const WITHOUT_ROOT_RIGHTS = ['setpriv', '--bounding-set=-dac_override,-dac_read_search'];

/** Starts the built command line. `through` is a program, with its arguments, that starts it in turn. */
export function startCli(args, { env = {}, obeyPermissions = false, through = [] } = {}) {
  useTempHome();
  const prefix = obeyPermissions && process.getuid() === 0 ? WITHOUT_ROOT_RIGHTS : [];
  const [command, ...rest] = [...through, ...prefix, process.execPath, CLI, ...args];
  const child = spawn(command, rest, { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, output, ended };
}

export const runCli = (args, options = {}) => startCli(args, options).ended;
