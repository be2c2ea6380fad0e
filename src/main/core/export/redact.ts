// The writer's redactor, for whatever leaves the viewer: logs of other writers may never have met it.
import { parseJson, toJson } from '@tooltrail/writer/protocol/exact-json.ts';
import { createRedactor, redactRecord } from '@tooltrail/writer/redaction/redactor.ts';
import type { ExportRequest } from '@shared/contract/queries.ts';
import type { JsonObject } from '../formats/json-line.ts';
import { findEnvelopeError } from '../formats/soft-error.ts';
import type { ExportedLine, LocatedRow } from '../store/export-queries.ts';

export type Privacy = Pick<ExportRequest, 'redact' | 'omitResponses'>;

const redactor = createRedactor();

/**
 * A record's fields, error message and user, redacted. The row's summary and arguments are not: the index has cut
 * them, and half of a secret is no longer recognised. Write the fields with `toJson`.
 */
export function redactLine({ row, softError, bytes }: LocatedRow & { bytes: Buffer }) {
  const fields = redactRecord(parseJson(bytes.toString('utf8')) as JsonObject, redactor);
  const { errorMessage } = fields;
  const logged = typeof errorMessage === 'string' ? (findEnvelopeError(errorMessage) ?? errorMessage) : null;
  return {
    row: { ...row, user: row.user && redactor.text(row.user) },
    fields,
    message: softError === null ? logged : redactor.text(softError),
  };
}

function rewrite(line: string, { redact, omitResponses }: Privacy): string {
  const record = parseJson(line) as JsonObject;
  // The metrics stay, as when the writer logs no responses.
  if (omitResponses && 'response' in record) record.response = null;
  return toJson(redact ? redactRecord(record, redactor) : record);
}

/** The lines as they may leave. With nothing to hide, they stay byte for byte. */
export function withPrivacy<Line extends ExportedLine & { bytes: Buffer }>(lines: Line[], privacy: Privacy) {
  if (!privacy.redact && !privacy.omitResponses) return lines;
  return lines.map((line) => ({
    ...line,
    bytes: Buffer.from(rewrite(line.bytes.toString('utf8'), privacy)),
    softError: privacy.redact && line.softError !== null ? redactor.text(line.softError) : line.softError,
  }));
}
