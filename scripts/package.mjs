import { dirname } from 'node:path';
import { CONDA_ELECTRON_VERSION, isCondaElectron } from './conda-electron.mjs';
import { findElectron } from './electron-runtime.mjs';
import { runTool } from './processes.mjs';

/** Makes the desktop app for this system in `dist`. The arguments are electron-builder's. */
export async function packageApp(args) {
  const electron = await findElectron();
  const runtime = [];
  if (isCondaElectron(electron)) {
    runtime.push(`-c.electronDist=${dirname(electron)}`, `-c.electronVersion=${CONDA_ELECTRON_VERSION}`);
    // The tools that make installers come from the same place as Electron's download.
    console.error('With this runtime, only the folder build is made.');
    runtime.push('--dir');
  }
  await runTool('electron-builder', ['--publish', 'never', ...new Set([...runtime, ...args])]);
}
