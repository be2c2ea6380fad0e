import type { Stats } from 'node:fs';

/** What a `stat` tells about whether a file has changed. */
export type Stamp = Pick<Stats, 'dev' | 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

export const stampOf = ({ dev, ino, size, mtimeMs, ctimeMs }: Stats): Stamp => ({
  dev,
  ino,
  size,
  mtimeMs,
  ctimeMs,
});

export const isSameFile = (a: Stamp, b: Stamp) => a.dev === b.dev && a.ino === b.ino;

export const isSameStamp = (a: Stamp, b: Stamp) =>
  isSameFile(a, b) && a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;

/** Undefined for a path that cannot be looked at, for whatever reason. */
export function statsOf(path: string, look: (path: string) => Stats): Stats | undefined {
  try {
    return look(path);
  } catch {
    return undefined;
  }
}
