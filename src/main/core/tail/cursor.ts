import { checksumOf, readLines, START, type Extent, type Position } from './lines.ts';
import { isSameFile, isSameStamp, type Stamp } from './stamp.ts';

/** How far a file has been read, with the means to tell whether what was read still stands. */
export interface Cursor extends Position {
  stamp: Stamp;
  /** The first and the last finished line. */
  landmarks: Extent[];
}

/** Up to here, checking every line again costs about a millisecond, or a few if the lines are short. */
const SMALL_FILE_BYTES = 2 ** 20;

export const isSameExtent = (a: Extent, b: Extent) =>
  a.offset === b.offset && a.length === b.length && a.checksum === b.checksum;

export const extentOf = ({ offset, length, checksum }: Extent): Extent => ({ offset, length, checksum });

export const isIntact = (fd: number, { offset, length, checksum }: Extent) =>
  checksumOf(fd, offset, offset + length) === checksum;

/**
 * Whether reading may go on from the cursor. A large file that has only grown is trusted on its
 * landmarks; any other change has all its lines compared, so that `touch` or a copy costs no new read.
 */
export function canResume(fd: number, cursor: Cursor, now: Stamp): boolean {
  if (isSameStamp(cursor.stamp, now)) return true;
  if (now.size < cursor.offset) return false;
  const hasOnlyGrown = isSameFile(cursor.stamp, now) && now.size > cursor.stamp.size;
  if (hasOnlyGrown && cursor.offset > SMALL_FILE_BYTES)
    return cursor.landmarks.every((line) => isIntact(fd, line));
  const { position } = readLines(fd, START, { size: cursor.offset, budget: Infinity }, () => undefined);
  const { offset, lineNumber, checksum } = position;
  return offset === cursor.offset && lineNumber === cursor.lineNumber && checksum === cursor.checksum;
}
