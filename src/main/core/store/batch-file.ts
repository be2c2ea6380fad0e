import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { list, sql, trusted, type Sql } from './sql.ts';
import type { Table } from './schema.ts';

/** Rows on their way from a worker to DuckDB, which reads CSV far faster than JavaScript can hand rows over. */
export interface BatchFile {
  path: string;
  rows: number;
  bytes: number;
  longestRowBytes: number;
}

const FLUSH_CHARACTERS = 2 ** 18;
const MAX_BYTES_PER_CHARACTER = 3;

export class BatchWriter<Row> {
  readonly #table: Table<Row>;
  readonly #file: BatchFile;
  #fd: number | undefined;
  #pending = '';

  constructor(table: Table<Row>, path: string) {
    this.#table = table;
    this.#file = { path, rows: 0, bytes: 0, longestRowBytes: 0 };
  }

  get rows() {
    return this.#file.rows;
  }

  /** Whether a write threw, which is the cache folder's fault and not a log's. */
  get hasFailed() {
    return this.#pending.length >= FLUSH_CHARACTERS;
  }

  /** By hand, because this is the hottest loop of indexing and the dialect is ours: text is always quoted. */
  add(row: Row) {
    let line = String(++this.#file.rows);
    for (const column of this.#table.columns) {
      const value = column.value(row);
      if (typeof value !== 'string') line += `,${value ?? ''}`;
      else line += `,"${value.includes('"') ? value.replaceAll('"', '""') : value}"`;
    }
    const bytes =
      line.length > FLUSH_CHARACTERS ? Buffer.byteLength(line) : line.length * MAX_BYTES_PER_CHARACTER;
    this.#file.longestRowBytes = Math.max(this.#file.longestRowBytes, bytes);
    this.#pending += `${line}\n`;
    if (this.#pending.length >= FLUSH_CHARACTERS) this.#flush();
  }

  finish(): BatchFile {
    if (this.#pending !== '') this.#flush();
    return this.#file;
  }

  close() {
    if (this.#fd !== undefined) closeSync(this.#fd);
  }

  #flush() {
    if (this.#fd === undefined) {
      mkdirSync(dirname(this.#file.path), { recursive: true, mode: 0o700 });
      this.#fd = openSync(this.#file.path, 'w', 0o600);
    }
    const bytes = Buffer.from(this.#pending);
    writeFileSync(this.#fd, bytes);
    this.#file.bytes += bytes.length;
    this.#pending = '';
  }
}

/** One buffer is one thread's share of the work. */
const BUFFER_BYTES = 4 * 2 ** 20;

/** A query for the file's rows, which get the sequence numbers that follow `lastSequence`. */
export function batchRows<Row>(table: Table<Row>, file: BatchFile, lastSequence: number): Sql {
  const columns = table.columns.map(({ name, type }) => trusted(`${name}: '${type}'`));
  const maxLineBytes = file.longestRowBytes + 16;
  const hasLongRows = maxLineBytes * 4 > BUFFER_BYTES;
  // read_csv takes its path as a glob, in which brackets make a character literal.
  const path = file.path.replace(/[*?[]/g, '[$&]');
  return sql`
    SELECT * REPLACE (${lastSequence} + seq AS seq)
    FROM read_csv(
      ${path}, columns = {seq: 'BIGINT', ${list(columns)}},
      auto_detect = false, header = false, hive_partitioning = false,
      delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
      max_line_size = ${maxLineBytes}, buffer_size = ${Math.max(BUFFER_BYTES, maxLineBytes)},
      parallel = ${hasLongRows ? sql`false` : sql`true`}
    )`;
}
