import { dirname } from 'node:path';
import { CONDA_ELECTRON_VERSION, isCondaElectron } from './conda-electron.mjs';
import { findElectron } from './electron-runtime.mjs';
import { runTool } from './processes.mjs';

/** Makes the desktop app for this system in `dist`. The arguments are electron-builder's. */
export async function packageApp(args) {
  const electron = await findElectron();
  // electron-builder would otherwise go for the download that is out of reach.
  const runtime = isCondaElectron(electron)
    ? [`-c.electronDist=${dirname(electron)}`, `-c.electronVersion=${CONDA_ELECTRON_VERSION}`]
    : [];
  await runTool('electron-builder', ['--publish', 'never', ...runtime, ...args]);
}
