// The writer's redactor, for whatever leaves the viewer: logs of other writers may never have met it.
import { parseJson, toJson } from '@tooltrail/writer/protocol/exact-json.ts';
import { createRedactor, redactRecord } from '@tooltrail/writer/redaction/redactor.ts';
import type { ExportRequest } from '@shared/contract/queries.ts';
import type { JsonObject } from '../formats/json-line.ts';
import type { ExportedLine } from '../store/export-queries.ts';

export type Privacy = Pick<ExportRequest, 'redact' | 'omitResponses'>;

const redactor = createRedactor();

/** Redact before cutting: half of a secret is no longer recognised. */
export const redactText = redactor.text;

/** The fields of a record's line, redacted. Fragile numbers are LosslessNumbers, so write them with `toJson`. */
export const redactedFields = (line: string): JsonObject =>
  redactRecord(parseJson(line) as JsonObject, redactor);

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
    softError: privacy.redact && line.softError !== null ? redactText(line.softError) : line.softError,
  }));
}
