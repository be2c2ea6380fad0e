// DuckDB reads and compresses 2,048 rows at once, however long they are, and fails if they do not fit its memory.
// A checkpoint ends a row group, so one after each heavy stretch keeps long rows apart.
import type { BatchFile } from './batch-file.ts';
import type { Database } from './database.ts';
import { sql } from './sql.ts';

const ROWS_AT_ONCE = 2048;
const HEAVY_BYTES = 32 * 2 ** 20;

export const hasLongRows = (batch: BatchFile | undefined) =>
  (batch?.longestRowBytes ?? 0) * ROWS_AT_ONCE > HEAVY_BYTES;

export const endOfPreviousStretch = (sequence: number) => sequence - (sequence % ROWS_AT_ONCE) - 1;

/** Returns whether the rows after the sequence number held a heavy stretch, and have been closed off. */
export async function closeOffHeavyRows(database: Database, sequence: number): Promise<boolean> {
  const heavy = await database.all(sql`
    SELECT seq // ${ROWS_AT_ONCE} AS stretch
    FROM (SELECT seq, line_length FROM records UNION ALL SELECT seq, line_length FROM copies)
    WHERE seq > ${sequence}
    GROUP BY stretch HAVING sum(line_length) > ${HEAVY_BYTES}`);
  if (heavy.length === 0) return false;
  // A checkpoint would otherwise join small row groups again. Other indexes need that, to stay compact.
  await database.all(sql`SET max_vacuum_tasks = 0`);
  await database.checkpoint();
  return true;
}
