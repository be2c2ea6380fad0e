import { rm } from 'node:fs/promises';
import type { SoftErrorRule } from '@shared/contract/triage.ts';
import { batchRows, type BatchFile } from './batch-file.ts';
import { isConverted, showBestCopies } from './copies.ts';
import type { Database } from './database.ts';
import { asGoneWell, withDerivedColumns } from './derived-columns.ts';
import { fileKeyOf, type FileState } from './file-state.ts';
import { isAt, type RecordPlace } from './record-id.ts';
import { anyOf, list, sql, type Sql } from './sql.ts';

/** One step from one true state of the index to the next. */
export interface Change {
  /** Generations of files that go, with all their rows. */
  dropped: FileState[];
  /** Single records that go, because their line went on and now reads otherwise. */
  withdrawn: RecordPlace[];
  files: FileState[];
  records?: BatchFile;
  /** `records` holds only calls that went well, as far as the built-in rules can tell. */
  isAllOk?: boolean;
  /** Their sequence numbers follow those of `records`. */
  copies?: BatchFile;
  problems?: BatchFile;
}

/** What the rows in the index were loaded under. */
export interface LoadState {
  sequence: number;
  rules: SoftErrorRule[];
}

const BULK_BYTES = 4 * 2 ** 20;

const keysOf = (files: FileState[]) => list(files.map(fileKeyOf));

function* copyStatements({ dropped, records, copies }: Change, { sequence, rules }: LoadState) {
  const gone = dropped.filter(isConverted);
  if (!copies?.rows && gone.length === 0) return;
  const isGone = gone.length > 0 ? sql`file_key IN (${keysOf(gone)})` : sql`false`;
  if (copies?.rows) yield sql`INSERT INTO copies ${batchRows(copies, sequence + (records?.rows ?? 0))}`;
  yield* showBestCopies(sql`seq > ${sequence} OR ${isGone}`, rules);
  yield sql`DELETE FROM copies WHERE ${isGone}`;
}

function* statementsOf(change: Change, { sequence, rules }: LoadState): Generator<Sql> {
  const { dropped, withdrawn, files, records, problems } = change;
  if (dropped.length > 0) {
    for (const table of [sql`records`, sql`problems`, sql`files`]) {
      yield sql`DELETE FROM ${table} WHERE file_key IN (${keysOf(dropped)})`;
    }
  }
  if (withdrawn.length > 0) yield sql`DELETE FROM records WHERE ${anyOf(withdrawn.map(isAt))}`;
  if (records?.rows) {
    const rows = batchRows(records, sequence);
    const hasGoneWell = change.isAllOk && rules.length === 0;
    yield sql`INSERT INTO records BY NAME ${hasGoneWell ? asGoneWell(rows) : withDerivedColumns(rows, rules)}`;
  }
  if (problems?.rows) yield sql`INSERT INTO problems ${batchRows(problems, 0)}`;
  if (files.length > 0) {
    const rows = files.map((file) => ({
      file_key: fileKeyOf(file),
      path: file.path,
      state: JSON.stringify(file),
    }));
    yield sql`DELETE FROM files WHERE file_key IN (${keysOf(files)})`;
    yield sql`
      INSERT INTO files
      SELECT unnest(
        from_json(${JSON.stringify(rows)}, '[{"file_key": "BIGINT", "path": "VARCHAR", "state": "VARCHAR"}]'),
        max_depth := 2
      )`;
  }
}

/** Rows and offsets go in together, so that a kill neither doubles nor loses a record. */
export async function commitChange(database: Database, change: Change, state: LoadState) {
  await database.transaction([...statementsOf(change, state), ...copyStatements(change, state)], {
    isBulk: (change.records?.bytes ?? 0) > BULK_BYTES,
  });
}

export async function removeBatchFiles({ records, copies, problems }: Change) {
  for (const batch of [records, copies, problems]) if (batch?.rows) await rm(batch.path, { force: true });
}

export async function loadProgress(database: Database) {
  const rows = await database.all<{ state: string }>(sql`SELECT state FROM files`);
  const { sequence, rules } = await database.one<{ sequence: number; rules: string }>(
    sql`
      SELECT greatest(0, max(seq), (SELECT max(seq) FROM copies)) AS sequence, (FROM applied_rules) AS rules
      FROM records`,
  );
  return {
    files: rows.map(({ state }) => JSON.parse(state) as FileState),
    sequence,
    rules: JSON.parse(rules) as SoftErrorRule[],
  };
}
