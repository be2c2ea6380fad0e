import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const defaultXdgData = () => join(homedir(), '.local', 'share');

function dataBase(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_DATA_HOME || defaultXdgData();
}

function cacheFolder(): string {
  if (process.platform === 'win32') return join(dataBase(), 'Tooltrail', 'Cache');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'Tooltrail');
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'Tooltrail');
}

/** Where the app keeps its own files. */
export function appFolders() {
  const home = process.env.TOOLTRAIL_HOME ? resolve(process.env.TOOLTRAIL_HOME) : undefined;
  const data = home ?? join(dataBase(), 'Tooltrail');
  return { data, index: join(home ?? cacheFolder(), 'index'), profile: join(data, 'profile') };
}

/** Where Tooltrail's writer and the .NET package log unless told otherwise. */
export function defaultLogFolders(): string[] {
  // Clients pass few variables on to servers, so a server may not see the XDG_DATA_HOME that we see.
  const usesXdg = process.platform !== 'win32' && process.platform !== 'darwin';
  const bases = new Set(usesXdg ? [dataBase(), defaultXdgData()] : [dataBase()]);
  return [...bases].flatMap((base) => [
    resolve(base, 'Tooltrail', 'logs'),
    resolve(base, 'RalfHuesing', 'McpObservability'),
    resolve(base, 'RalfHuesing.Mcp.Observability'),
  ]);
}
