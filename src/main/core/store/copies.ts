// A client's log may tell of one call many times: as a request, with its answer, and again in each resumed
// conversation. All of these are kept in `copies`, and `records` shows the best one of each call.
import type { SoftErrorRule } from '@shared/contract/triage.ts';
import { version1 } from '../formats/version-1.ts';
import type { Database } from './database.ts';
import { withDerivedColumns } from './derived-columns.ts';
import type { FileState } from './file-state.ts';
import { sql, type Sql } from './sql.ts';

export const isConverted = ({ format }: FileState) => format !== undefined && format !== version1.name;

/** The sequence number with which a record became complete, or NULL while it waits for its answer. */
export const COMPLETED_SEQ = sql`CASE WHEN call_key IS NULL THEN seq ELSE settled_seq END`;

/**
 * Brings `records` up to date for the calls whose copies are new or about to go. Run it after `files` is.
 * A call keeps the sequence number of its first copy, and so its place in a list that is pinned.
 */
export function showBestCopies(touched: Sql, rules: SoftErrorRule[]): Sql[] {
  const keys = sql`SELECT call_key FROM copies WHERE ${touched}`;
  const best = sql`
    SELECT copies.* EXCLUDE (is_open) REPLACE (first_seq AS seq), settled_seq
    FROM copies JOIN (
      SELECT
        first(seq ORDER BY is_open, path, line_offset, seq DESC) AS best_seq,
        min(seq) AS first_seq,
        min(seq) FILTER (is_open = 0) AS settled_seq
      FROM copies JOIN files USING (file_key)
      WHERE call_key IN (${keys})
      GROUP BY call_key
    ) ON seq = best_seq`;
  return [
    sql`DELETE FROM records WHERE call_key IS NOT NULL AND call_key IN (${keys})`,
    sql`INSERT INTO records BY NAME ${withDerivedColumns(best, rules)}`,
  ];
}

/** Whether a copy that was loaded after the sequence number is of a call that was known before. */
export async function hasRewrites(database: Database, sequence: number): Promise<boolean> {
  const { found } = await database.one<{ found: boolean }>(sql`
    SELECT EXISTS (
      FROM copies WHERE seq <= ${sequence} AND call_key IN (SELECT call_key FROM copies WHERE seq > ${sequence})
    ) AS found`);
  return found;
}
