// The user's decisions, mirrored in memory so that queries can join them. The index itself never holds them.
import type { DecidedStatus } from '@shared/contract/triage.ts';
import { sql, type Sql } from './sql.ts';

/** The decision that holds for an item. */
export interface StandingDecision {
  item: string;
  /** The item at the end of its chain of duplicates, or else itself. */
  root: string;
  /** This and the rest are the root's. */
  status: DecidedStatus;
  /** For a resolution, in epoch milliseconds. */
  resolvedAt: number | null;
  /** Versions that do not reopen it, with '' for none. Null when it was resolved "as of now". */
  versions: string[] | null;
}

const SHAPE = JSON.stringify([
  { item: 'VARCHAR', root: 'VARCHAR', status: 'VARCHAR', resolvedAt: 'BIGINT', versions: ['VARCHAR'] },
]);

export const mirrorDecisions = (decisions: StandingDecision[]) => sql`
  CREATE OR REPLACE TABLE memory.decisions AS
  SELECT unnest(from_json(${JSON.stringify(decisions)}, ${SHAPE}), max_depth := 2)`;

/** A version is also exempt when its earlier records were loaded or merged in after the decision. */
const REGRESSED_ROOTS = sql`
  SELECT root FROM records JOIN memory.decisions ON item = item_id
  WHERE status = 'resolved'
  GROUP BY root, resolvedAt, versions, coalesce(version, '')
  HAVING max(time_ms) > resolvedAt
    AND (versions IS NULL OR (min(time_ms) > resolvedAt AND NOT list_contains(versions, coalesce(version, ''))))`;

/** `item`, `root` and the root's `status`, for each item that is not simply new. */
export const DECIDED_ITEMS = sql`(
  SELECT item, root, CASE WHEN root IN (${REGRESSED_ROOTS}) THEN 'regressed' ELSE status END AS status
  FROM memory.decisions)`;

export const ROOT_ID = sql`coalesce((SELECT root FROM memory.decisions WHERE item = item_id), item_id)`;

export const RECORD_STATUS = sql`
  CASE WHEN item_id IS NOT NULL THEN coalesce((SELECT status FROM ${DECIDED_ITEMS} WHERE item = item_id), 'new') END`;

export const OWN_DUPLICATE_STATUS = sql`CASE WHEN ${ROOT_ID} <> item_id THEN 'duplicate' END`;

/** The records of an item and of its duplicates. */
export const belongsTo = (id: string): Sql =>
  sql`(item_id = ${id} OR item_id IN (SELECT item FROM memory.decisions WHERE root = ${id}))`;
