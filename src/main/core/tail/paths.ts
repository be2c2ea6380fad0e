import { isAbsolute, relative, sep } from 'node:path';

export const hasLogName = (path: string) => /\.jsonl$/i.test(path);

/** True also for the folder itself. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
