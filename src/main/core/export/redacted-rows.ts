import type { RecordRow } from '@shared/contract/records.ts';
import { findEnvelopeError } from '../formats/soft-error.ts';
import { streamLocatedRows, type Extract, type LocatedRow } from '../store/export-queries.ts';
import type { QueryContext } from '../store/query-context.ts';
import { SUMMARY_LENGTH, toRecordRow } from '../store/record-rows.ts';
import { flattenArguments } from '../store/search-text.ts';
import { rereadLines } from '../tail/reread.ts';
import { inPieces } from './pieces.ts';
import { redactedFields, redactText } from './redact.ts';

const shortened = (text: unknown) => (typeof text === 'string' ? text.slice(0, SUMMARY_LENGTH) : null);

function redactedRow({ row, softError, bytes }: LocatedRow & { bytes: Buffer }): RecordRow {
  const fields = redactedFields(bytes.toString('utf8'));
  const logged = typeof fields.errorMessage === 'string' ? fields.errorMessage : '';
  const message = softError === null ? (findEnvelopeError(logged) ?? logged) : redactText(softError);
  return toRecordRow({
    ...row,
    user: row.user && redactText(row.user),
    summary: row.summary && shortened(row.kind === 'feedback' ? fields.title : message),
    arguments: shortened(flattenArguments(fields.arguments)),
  });
}

/** Rows whose summaries are made anew from the lines, since those in the index were cut unredacted. */
export async function* streamRedactedRows(context: QueryContext, extract: Extract) {
  for await (const rows of streamLocatedRows(context, extract)) {
    for (const piece of inPieces(rows))
      yield (await rereadLines(piece, extract.isFollowing)).map(redactedRow);
  }
}
