// The format of Tooltrail's writer and of the .NET package.
import { SCHEMA_VERSION, STATED_OUTCOMES } from '@tooltrail/writer/records.ts';
import { LineProblem, type Entry } from './entry.ts';
import { badTimestamp, exactPart, instantOf, shown } from './fields.ts';
import type { Format } from './format.ts';
import { readJsonLine, type JsonLine, type JsonObject } from './json-line.ts';
import { findEnvelopeError } from './soft-error.ts';

const NAME_FIELDS = new Set([
  'serverName',
  'serverVersion',
  'instanceId',
  'toolName',
  'sessionId',
  'userId',
  'clientName',
  'clientVersion',
  'protocolVersion',
  'origin',
]);
/** Either not text to a reader, or searched by itself. */
const SEPARATE_FIELDS = new Set(['timestamp', 'recordType', 'arguments', 'response', 'errorMessage']);

const FIELD_TYPES = Object.entries({
  durationMs: 'number',
  responseLength: 'number',
  success: 'boolean',
  isErrorResult: 'boolean',
});

/** Writers in other languages log ids as numbers and responses as objects, which loses nothing as text. */
function asText(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const asNumber = (value: unknown) => (typeof value === 'number' && Number.isFinite(value) ? value : null);

function findFault(record: JsonObject): string | undefined {
  const { schemaVersion = SCHEMA_VERSION, recordType, serverName } = record;
  if (typeof schemaVersion === 'number' && schemaVersion > SCHEMA_VERSION) {
    return `schemaVersion ${schemaVersion} is newer than this Tooltrail, which reads version ${SCHEMA_VERSION}.`;
  }
  if (schemaVersion !== SCHEMA_VERSION)
    return `schemaVersion is ${shown(schemaVersion)}, not ${SCHEMA_VERSION}.`;
  if (recordType === undefined) return 'The object is no log record: it has no recordType.';
  if (recordType !== 'tool_call' && recordType !== 'feedback') {
    return `recordType ${shown(recordType)} is unknown. It must be "tool_call" or "feedback".`;
  }
  if (serverName === undefined || serverName === null) return 'The record has no serverName.';
  for (const [field, type] of FIELD_TYPES) {
    const value = record[field];
    if (value !== undefined && value !== null && typeof value !== type) {
      return `${field} must be a ${type}, but is ${shown(value)}.`;
    }
  }
  return undefined;
}

function outcomeOf(call: JsonObject): Entry['outcome'] {
  const stated = STATED_OUTCOMES.find((outcome) => outcome === call.outcome);
  if (stated) return stated;
  if (call.success === false) return 'exception';
  return call.isErrorResult === true ? 'error' : 'ok';
}

function collectStrings(value: unknown, into: string[]) {
  if (typeof value === 'string') into.push(value);
  else if (typeof value === 'object' && value)
    for (const part of Object.values(value)) collectStrings(part, into);
}

export function readVersion1(line: JsonLine): Entry | LineProblem {
  const record = line.value;
  const fault = findFault(record);
  if (fault) return new LineProblem(fault);
  const time = instantOf(record.timestamp);
  if (!time) return badTimestamp(record.timestamp);

  const names: string[] = [];
  const texts: string[] = [];
  for (const field in record) {
    const value = record[field];
    if (value === null || (typeof value !== 'string' && typeof value !== 'object')) continue;
    if (NAME_FIELDS.has(field)) collectStrings(value, names);
    else if (!SEPARATE_FIELDS.has(field)) collectStrings(value, texts);
  }
  const loggedError = asText(record.errorMessage);
  // An error result's message may be a whole envelope, of which a list and a group want the one sentence.
  const envelopeError = loggedError === null ? undefined : findEnvelopeError(loggedError);
  if (envelopeError !== undefined && loggedError !== record.response) collectStrings(loggedError, texts);
  const isCall = record.recordType === 'tool_call';
  return {
    kind: isCall ? 'call' : 'feedback',
    time,
    server: asText(record.serverName) ?? '',
    version: asText(record.serverVersion),
    tool: asText(isCall ? record.toolName : record.relatedTool),
    // An explicit null means that there is no session, so it must not fall back to the process.
    session: asText(record.sessionId === undefined ? record.instanceId : record.sessionId),
    client: asText(record.clientName),
    user: asText(record.userId),
    origin: asText(record.origin) ?? 'server',
    outcome: isCall ? outcomeOf(record) : null,
    durationMs: asNumber(record.durationMs),
    size: asNumber(record.responseLength),
    errorMessage: envelopeError ?? loggedError,
    errorCode: asText(record.errorCode),
    arguments: exactPart(line, (root) => root.arguments),
    response: asText(record.response),
    intent: asText(record.intent),
    feedbackType: isCall ? null : asText(record.feedbackType),
    severity: isCall ? null : asText(record.severity),
    title: isCall ? null : asText(record.title),
    names,
    texts,
    isPlain: line.isAscii === true && !line.text.includes('\\u'),
  };
}

export const version1: Format = {
  name: 'version-1',

  recognises: ({ json }) => 'recordType' in json || 'schemaVersion' in json,

  read: (bytes, log) =>
    readJsonLine(bytes, (line) => {
      const entry = readVersion1(line);
      if (entry instanceof LineProblem) return entry;
      log.keep(entry);
      return undefined;
    }),
};
