import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTimestamp } from './timestamp.ts';

const NOON = Date.UTC(2026, 8, 15, 12);

test.each([
  ['2026-09-15T12:00:00Z', NOON, 0],
  ['2026-09-15t12:00z', NOON, 0],
  ['2026-09-15 12:00:00', NOON, 0],
  ['2026-09-15 12:00:00 UTC', NOON, 0],
  ['2026-09-15T14:00:00+02:00', NOON, 0],
  ['2026-09-15T14:00:00+02', NOON, 0],
  ['2026-09-15 06:30:00 -0530', NOON, 0],
  ['2026-09-15T12:00:00.5Z', NOON + 500, 0],
  ['2026-09-15 12:00:00,250', NOON + 250, 0],
  ['2026-09-15T12:00:00.0104095Z', NOON + 10, 409_500],
  ['2026-09-15T12:00:00.999999999999Z', NOON + 999, 999_999],
  ['2028-02-29', Date.UTC(2028, 1, 29), 0],
])('reads %s', (text, epochMs, nanos) => {
  expect(parseTimestamp(text, 'utc')).toEqual({ epochMs, nanos });
});

test.each([
  '',
  '01/02/2026',
  '2026-02-30',
  '2026-13-01',
  '2026-09-15T24:00Z',
  '2026-09-15T24:00:00Z',
  '2026-09-15T12:60:00Z',
  '2026-02-30T12:00:00Z',
  '1789473600',
  '0001-01-01T00:00:00',
])('refuses "%s"', (text) => expect(parseTimestamp(text, 'utc')).toBeUndefined());

test('any time in UTC reads as it was written', () => {
  const date = fc.date({ min: new Date('1000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  const property = fc.property(date, fc.nat(9999), (written, ticks) => {
    const text = written.toISOString().replace('Z', `${String(ticks).padStart(4, '0')}Z`);
    expect(parseTimestamp(text, 'local')).toEqual({ epochMs: written.getTime(), nanos: ticks * 100 });
  });
  fc.assert(property, { seed: 1 });
});
