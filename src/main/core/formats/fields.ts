// Values as the formats find them in a line, which may be of any type.
import { parseTimestamp } from '@shared/timestamp.ts';
import { parseJson, toJson } from '@tooltrail/writer/protocol/exact-json.ts';
import { LineProblem } from './entry.ts';
import type { JsonLine, JsonObject } from './json-line.ts';

export const shown = (value: unknown) => JSON.stringify(value).slice(0, 60);

export const badTimestamp = (value: unknown) =>
  new LineProblem(
    value === undefined
      ? 'The record has no timestamp.'
      : `timestamp ${shown(value)} is not a time such as "2026-09-15T12:00:00Z".`,
  );

export const instantOf = (value: unknown) =>
  typeof value === 'string' ? parseTimestamp(value, 'utc') : undefined;

/** Unknown where the clock was set back in between. */
export const elapsedMs = (from: number, to: number) => (to >= from ? to - from : undefined);

/** Ids and names, which some programs log as numbers. */
export const asLabel = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;

function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  for (const key in value) if (hasRoundedNumber((value as JsonObject)[key])) return true;
  return false;
}

/** A part of a line. An integer that a double cannot hold is a LosslessNumber. */
export function exactPart({ text, value }: JsonLine, pick: (root: JsonObject) => unknown): unknown {
  const part = pick(value);
  return hasRoundedNumber(part) ? pick(parseJson(text) as JsonObject) : part;
}

/** A call's arguments as JSON, with every digit that the line has. */
export const argumentsJsonOf = (line: JsonLine, pick: (root: JsonObject) => unknown) =>
  toJson(exactPart(line, pick) ?? null);
