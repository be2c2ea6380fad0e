import { CsvFile } from './csv-file.ts';
import { list, sql, trusted, type Sql } from './sql.ts';
import type { Table } from './schema.ts';

/** Rows on their way from a worker to DuckDB, which reads CSV far faster than JavaScript can hand rows over. */
export interface BatchFile {
  path: string;
  rows: number;
  bytes: number;
  longestRowBytes: number;
}

export class BatchWriter<Row> {
  rows = 0;
  readonly #table: Table<Row>;
  readonly #path: string;
  #csv: CsvFile | undefined;
  #longestRowBytes = 0;

  constructor(table: Table<Row>, path: string) {
    this.#table = table;
    this.#path = path;
  }

  add(row: Row) {
    const csv = (this.#csv ??= new CsvFile(this.#path));
    const start = csv.bytes;
    csv.addCell(++this.rows);
    for (const { value, prepare } of this.#table.columns) csv.addCell(value(row), prepare);
    csv.endRow();
    this.#longestRowBytes = Math.max(this.#longestRowBytes, csv.bytes - start);
  }

  finish(): BatchFile {
    this.#csv?.flush();
    const bytes = this.#csv?.bytes ?? 0;
    return { path: this.#path, rows: this.rows, bytes, longestRowBytes: this.#longestRowBytes };
  }

  close() {
    this.#csv?.close();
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
