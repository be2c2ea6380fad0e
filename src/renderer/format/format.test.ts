import { expect, test } from 'vitest';
import { formatBytes, formatDuration, formatSize } from './numbers.ts';
import { formatRowTime, formatSpan } from './time.ts';

const clock = { now: Date.parse('2026-09-15T23:00Z'), zone: 'utc' };

test.each([
  ['2026-09-15T00:00:01.020Z', '00:00:01.020'],
  ['2026-09-14T23:59:59.999Z', '14 Sep 23:59:59.999'],
  ['2025-09-15T08:00:00.000Z', '15 Sep 2025 08:00:00'],
])('a row shows %s as %s', (time, expected) => {
  expect(formatRowTime(Date.parse(time), clock)).toBe(expected);
});

test('a span names its day once', () => {
  const from = Date.parse('2026-09-14T10:00Z');
  expect(formatSpan(from, from + 30_000, clock)).toBe('14 Sep 10:00 – 10:00:30');
  expect(formatSpan(from, from + 86_400_000, clock)).toBe('14 Sep 10:00 – 15 Sep 10:00');
});

test('a number that rounds up moves to the next unit', () => {
  expect([999, 999.7, 60_004, 150_000].map(formatDuration)).toEqual(['999 ms', '1.0 s', '60.0 s', '2.5 min']);
  expect([48, 6600, 9990, 999_900].map(formatSize)).toEqual(['48', '6.6k', '10k', '1.0M']);
  expect(formatBytes(998_891_259)).toBe('999 MB');
});
