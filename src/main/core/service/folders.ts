import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { defaultLogDirectory, userDataFolder } from '@tooltrail/writer/log/paths.ts';

function cacheFolder(): string {
  if (process.platform === 'win32') return join(userDataFolder(), 'Tooltrail', 'Cache');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'Tooltrail');
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'Tooltrail');
}

/** Where the app keeps its own files. */
export function appFolders() {
  const home = process.env.TOOLTRAIL_HOME ? resolve(process.env.TOOLTRAIL_HOME) : undefined;
  const data = home ?? join(userDataFolder(), 'Tooltrail');
  return { data, index: join(home ?? cacheFolder(), 'index'), profile: join(data, 'profile') };
}

/** Where Tooltrail's writer and the .NET package log unless told otherwise. */
export function defaultLogFolders(): string[] {
  // Clients pass few variables on to servers, so a server may not see the XDG_DATA_HOME that we see.
  const folders = [process.env, { LOCALAPPDATA: process.env.LOCALAPPDATA }].flatMap((env) => [
    resolve(defaultLogDirectory(env)),
    resolve(userDataFolder(env), 'RalfHuesing', 'McpObservability'),
    resolve(userDataFolder(env), 'RalfHuesing.Mcp.Observability'),
  ]);
  return [...new Set(folders)];
}
