import { isAbsolute, relative, sep } from 'node:path';

/** JSON Lines, or Claude Desktop's log of one server. Its `mcp.log` repeats those, and is passed over. */
export const hasLogName = (path: string) => /\.jsonl$|[\\/]mcp-server-[^\\/]+\.log$/i.test(path);

/** True also for the folder itself. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
