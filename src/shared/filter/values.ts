import { parseTimestamp, type Instant } from '../timestamp.ts';
import type { TimeBound } from './terms.ts';

type Units = ReadonlyMap<string, number>;

const TIME_UNITS = Object.entries({
  ms: 1,
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
});
const AGE_UNITS: Units = new Map(TIME_UNITS);
const DURATION_UNITS: Units = new Map([['', 1], ...TIME_UNITS]);
const SIZE_UNITS: Units = new Map(Object.entries({ '': 1, k: 1000, m: 1_000_000 }));

function parseAmount(text: string, units: Units): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,15}(?:\.\d*)?|\.\d+) ?([a-z]*)$/i.exec(text) ?? [];
  const factor = units.get(unit.toLowerCase());
  if (amount === undefined || factor === undefined) return undefined;
  // 1.005 * 1000 is not 1005 in binary, which would move the edge of a comparison.
  return Number((Number(amount) * factor).toPrecision(15));
}

/** In milliseconds, which is also the unit of a bare number. */
export const parseDuration = (text: string) => parseAmount(text, DURATION_UNITS);

export const parseSize = (text: string) => parseAmount(text, SIZE_UNITS);

export function parseTimeBound(text: string): TimeBound | undefined {
  const midnightsAgo = ['today', 'yesterday'].indexOf(text.toLowerCase());
  if (midnightsAgo >= 0) return { midnightsAgo };
  const msAgo = parseAmount(text, AGE_UNITS);
  if (msAgo !== undefined) return { msAgo };
  const instant = parseTimestamp(text, 'local');
  return instant && { instant };
}

export function resolveTimeBound(bound: TimeBound, now: number): Instant {
  if ('instant' in bound) return bound.instant;
  if ('msAgo' in bound) return { epochMs: Math.round(now - bound.msAgo), nanos: 0 };
  const today = new Date(now);
  const midnight = new Date(today.getFullYear(), today.getMonth(), today.getDate() - bound.midnightsAgo);
  return { epochMs: midnight.getTime(), nanos: 0 };
}
