// Values as the formats find them in a line, which may be of any type.
import { LosslessNumber } from 'lossless-json';
import { parseExactJson } from '@shared/exact-json.ts';
import { parseTimestamp } from '@shared/timestamp.ts';
import { LineProblem } from './entry.ts';
import { isJsonObject, type JsonLine, type JsonObject } from './json-line.ts';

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

/** A part of a line. If it holds a number that a double cannot, all its numbers are LosslessNumbers. */
export function exactPart({ text, value }: JsonLine, pick: (root: JsonObject) => unknown): unknown {
  const part = pick(value);
  return hasRoundedNumber(part) ? pick(parseExactJson(text) as JsonObject) : part;
}

/** The library's own `stringify` takes any object with a key `isLosslessNumber` for a number. */
export function toExactJson(value: unknown): string {
  if (value instanceof LosslessNumber) return value.value;
  if (Array.isArray(value)) return `[${value.map(toExactJson).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  const members = Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${toExactJson(part)}`);
  return `{${members.join(',')}}`;
}
