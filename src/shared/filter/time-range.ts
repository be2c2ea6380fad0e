import { parseFilter } from './parse.ts';
import { resolveTimeBound } from './values.ts';

/** In epoch milliseconds. An end that is left out is open. */
export interface TimeRange {
  since?: number;
  until?: number;
}

export function readTimeRange(filter: string, now: number): TimeRange {
  const range: TimeRange = {};
  for (const term of parseFilter(filter).terms) {
    if (term.type !== 'time') continue;
    const time = resolveTimeBound(term.bound, now).epochMs;
    if ((term.key === 'since') !== term.negated) range.since = Math.max(time, range.since ?? time);
    else range.until = Math.min(time, range.until ?? time);
  }
  return range;
}
