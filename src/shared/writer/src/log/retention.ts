import { readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isMissingFile } from './log-file.ts';

const DAY_MS = 86_400_000;
const DAY_FOLDER = /^\d{4}-\d\d-\d\d$/;
/** Feedback files have another ending, so they never match. */
const CALL_LOG = /^(.+)_\d+_[\da-f]{16,32}\.jsonl$/;

function pruneDay(folder: string, fileStem: string, cutoff: number): void {
  const names = readdirSync(folder);
  const expired = names
    .filter((name) => CALL_LOG.exec(name)?.[1] === fileStem)
    .map((name) => join(folder, name))
    // The .NET package keeps writing to the folder of the day on which it started.
    .filter((path) => statSync(path).mtimeMs < cutoff);
  for (const path of expired) rmSync(path);
  if (expired.length === names.length) rmdirSync(folder);
}

/** Deletes a server's call logs from the days that ended more than `days` ago. */
export function removeExpiredCallLogs(serverFolder: string, days: number): void {
  const cutoff = Date.now() - days * DAY_MS;
  for (const entry of readdirSync(serverFolder, { withFileTypes: true })) {
    const hasExpired = DAY_FOLDER.test(entry.name) && Date.parse(entry.name) + DAY_MS <= cutoff;
    if (!hasExpired || !entry.isDirectory()) continue;
    try {
      pruneDay(join(serverFolder, entry.name), basename(serverFolder), cutoff);
    } catch (error) {
      // Another process of the same server got there first.
      if (!isMissingFile(error)) throw error;
    }
  }
}
