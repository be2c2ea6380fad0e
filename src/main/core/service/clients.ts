import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CLIENT_ORIGINS, type ClientOffer, type ClientOrigin } from '@shared/contract/clients.ts';
import { isWithin } from '../tail/paths.ts';
import type { SettingsFile } from './settings.ts';

const inHome = (...names: string[]) => join(homedir(), ...names);

function claudeDesktopFolders(): string[] {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'darwin') return [inHome('Library', 'Logs', 'Claude')];
  if (process.platform !== 'win32') {
    return [XDG_CONFIG_HOME || inHome('.config'), inHome('.config')].map((base) =>
      join(base, 'Claude', 'logs'),
    );
  }
  return [
    join(APPDATA || inHome('AppData', 'Roaming'), 'Claude', 'logs'),
    join(LOCALAPPDATA || inHome('AppData', 'Local'), 'Claude', 'Logs'),
  ];
}

const FOLDERS: Record<ClientOrigin, () => string[]> = {
  'claude-desktop': claudeDesktopFolders,
  'claude-code': () => [join(process.env.CLAUDE_CONFIG_DIR || inHome('.claude'), 'projects')],
  codex: () => [join(process.env.CODEX_HOME || inHome('.codex'), 'sessions')],
};

const isFolder = (path: string) =>
  stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );

/** The clients whose folders exist and are not read yet. Nothing inside a folder is looked at, not even names. */
export async function findClients({ sources }: SettingsFile): Promise<ClientOffer[]> {
  const offers: ClientOffer[] = [];
  for (const origin of CLIENT_ORIGINS) {
    const folders = [];
    for (const folder of new Set(FOLDERS[origin]().map((path) => resolve(path)))) {
      if (!sources.some(({ path }) => isWithin(path, folder)) && (await isFolder(folder)))
        folders.push(folder);
    }
    if (folders.length > 0) offers.push({ origin, folders });
  }
  return offers;
}

/** Saves the clients' folders as sources, which is the user's consent until they are removed again. */
export async function addClients(settings: SettingsFile, origins: ClientOrigin[]) {
  const offers = (await findClients(settings)).filter(({ origin }) => origins.includes(origin));
  const folders = offers.flatMap((offer) => offer.folders);
  if (folders.length > 0) await settings.setSources(folders, true);
}
