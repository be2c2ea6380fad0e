import type { RecordRow } from '@shared/contract/records.ts';
import { streamLocatedRows, type Extract, type LocatedRow } from '../store/export-queries.ts';
import type { QueryContext } from '../store/query-context.ts';
import { SUMMARY_LENGTH, toRecordRow } from '../store/record-rows.ts';
import { flattenArguments, searchable } from '../store/search-text.ts';
import { rereadLines } from '../tail/reread.ts';
import { inPieces } from './pieces.ts';
import { redactLine } from './redact.ts';

const shortened = (text: unknown) => (typeof text === 'string' ? text.slice(0, SUMMARY_LENGTH) : null);

function redactedRow(line: LocatedRow & { bytes: Buffer }): RecordRow {
  const { row, fields, message } = redactLine(line);
  return toRecordRow({
    ...row,
    summary: row.summary && shortened(row.kind === 'feedback' ? fields.title : message),
    arguments: shortened(flattenArguments(fields.arguments, searchable)),
  });
}

/** Rows whose summaries are made anew from the lines, since those in the index were cut unredacted. */
export async function* streamRedactedRows(context: QueryContext, extract: Extract) {
  for await (const rows of streamLocatedRows(context, extract)) {
    for (const piece of inPieces(rows))
      yield (await rereadLines(piece, extract.isFollowing)).map(redactedRow);
  }
}
