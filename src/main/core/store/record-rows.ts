import type { RecordRow } from '@shared/contract/records.ts';
import { RECORD_ID } from './record-id.ts';
import { previewArguments } from './search-text.ts';
import { sql } from './sql.ts';

export const SUMMARY_LENGTH = 240;

export const MESSAGE = sql`coalesce(soft_error, error_message)`;

export const ROW_COLUMNS = sql`
  ${RECORD_ID} AS id, kind, time_ms AS time, server, version, tool, session, client, user_id AS "user", outcome,
  duration_ms AS durationMs, size, feedback_type AS feedbackType, severity,
  left(coalesce(title, CASE WHEN outcome <> 'ok' THEN nullif(${MESSAGE}, '') END), ${SUMMARY_LENGTH}) AS summary,
  left(arguments, ${SUMMARY_LENGTH}) AS arguments`;

export type StoredRow = RecordRow & { arguments: string | null };

export function toRecordRow<Stored extends StoredRow>({ arguments: flattened, ...row }: Stored) {
  const summary = row.summary ?? (flattened ? previewArguments(flattened) : null);
  return { ...row, summary: summary?.replace(/\s+/g, ' ').trim() ?? null };
}

/** The columns of a LineLocation. They need `records JOIN files`. */
export const LOCATION_COLUMNS = sql`
  path AS file, line_offset AS "offset", line_length AS length, line_checksum AS checksum, converted`;
