import { spawn } from 'node:child_process';
import { ensureDebianPackages } from './debian.mjs';
import { StepError } from './processes.mjs';

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Starts Xvfb where there is no display, and returns the function that stops it. */
export async function ensureDisplay() {
  if (hasDisplay()) return () => {};
  await ensureDebianPackages(['xvfb', 'fonts-dejavu-core']);

  // Xvfb picks a free display and writes its number to descriptor 3 once it takes connections.
  const xvfb = spawn(
    'Xvfb',
    ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    },
  );
  const display = await new Promise((resolve, reject) => {
    const fail = () => reject(new StepError('The window tests need a display, and Xvfb did not start.'));
    xvfb.stdio[3].once('data', resolve);
    xvfb.once('error', fail).once('exit', fail);
  });
  process.env.DISPLAY = `:${String(display).trim()}`;
  return () => xvfb.kill();
}
