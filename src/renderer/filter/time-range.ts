import { findTerms, isTimeTerm, replaceTerms, writeTime } from '@shared/filter/edit.ts';
import { parseFilter } from '@shared/filter/parse.ts';
import { resolveTimeBound } from '@shared/filter/values.ts';
import { formatMoment, formatSpan, utcOffsetMs, type Clock, type Zone } from '../format/time.ts';
import { editFilter } from '../state/navigation.ts';

/** In epoch milliseconds. An end that is left out is open. */
export interface TimeRange {
  since?: number;
  until?: number;
}

export const RANGE_PRESETS = [
  { label: 'All time', terms: '' },
  { label: 'Last 15 minutes', terms: 'since:15m' },
  { label: 'Last hour', terms: 'since:1h' },
  { label: 'Today', terms: 'since:today' },
  { label: 'Last 24 hours', terms: 'since:24h' },
  { label: 'Last 7 days', terms: 'since:7d' },
  { label: 'Last 30 days', terms: 'since:30d' },
];

export const setTimeTerms = (...terms: string[]) =>
  editFilter((filter) => replaceTerms(filter, isTimeTerm, terms));

export function setTimeRange(range: TimeRange, zone: Zone): void {
  const terms = (['since', 'until'] as const).flatMap((key) => {
    const time = range[key];
    return time === undefined ? [] : [`${key}:${writeTime(time, utcOffsetMs(time, zone))}`];
  });
  setTimeTerms(...terms);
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

export function describeTimeRange(filter: string, clock: Clock): string {
  const written = findTerms(filter, isTimeTerm).join(' ').toLowerCase();
  const preset = RANGE_PRESETS.find(({ terms }) => terms === written);
  if (preset) return preset.label;
  const age = /^since:([\d.]+[a-z]+)$/.exec(written)?.[1];
  if (age) return `Last ${age}`;
  const { since, until } = readTimeRange(filter, clock.now);
  if (since === undefined) return `Until ${formatMoment(until ?? clock.now, clock)}`;
  return until === undefined ? `Since ${formatMoment(since, clock)}` : formatSpan(since, until, clock);
}
