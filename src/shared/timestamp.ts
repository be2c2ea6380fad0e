/** A moment with the precision of .NET's seven fraction digits, which one double cannot hold. */
export interface Instant {
  epochMs: number;
  /** Nanoseconds within that millisecond. */
  nanos: number;
}

const TIMESTAMP =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(Z|UTC|[+-]\d\d(?::?[0-5]\d)?)?)?$/i;

const ZERO = '0'.charCodeAt(0);
const MINUTE_LENGTH = '2026-09-15T12:00'.length;
const UTC_SECONDS = /^.{10}T\d\d:\d\d:([0-5]\d)(?:\.(\d+))?Z$/;
let lastMinute: { text: string; start?: Instant } = { text: '' };

function within(secondStartMs: number, fractionDigits = ''): Instant {
  let fraction = 0;
  for (let place = 0; place < 9; place++) {
    fraction = fraction * 10 + (place < fractionDigits.length ? fractionDigits.charCodeAt(place) - ZERO : 0);
  }
  return { epochMs: secondStartMs + Math.floor(fraction / 1e6), nanos: fraction % 1e6 };
}

function offsetMs(zone: string): number {
  if (!/^[+-]/.test(zone)) return 0;
  const minutes = Number(zone.slice(1, 3)) * 60 + (zone.length > 3 ? Number(zone.slice(-2)) : 0);
  return (zone.startsWith('-') ? -minutes : minutes) * 60_000;
}

/**
 * Reads an ISO 8601 date, with or without a time. `Date.parse` will not do: it drops all but three
 * fraction digits, takes 30 February for March, and guesses at text such as `01/02/2026`.
 */
export function parseTimestamp(text: string, defaultZone: 'utc' | 'local'): Instant | undefined {
  const minute = text.slice(0, MINUTE_LENGTH);
  const rest = UTC_SECONDS.exec(text);
  if (!rest) return parseInFull(text, defaultZone);
  // A log's records come by the million, and mostly in the same minute as the one before.
  if (minute !== lastMinute.text) lastMinute = { text: minute, start: parseInFull(`${minute}Z`, 'utc') };
  return lastMinute.start && within(lastMinute.start.epochMs + Number(rest[1]) * 1000, rest[2]);
}

function parseInFull(text: string, defaultZone: 'utc' | 'local'): Instant | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const part = (index: number) => Number(match[index] ?? 0);
  const [year, month, day, hour, minute, second] = [part(1), part(2) - 1, part(3), part(4), part(5), part(6)];
  const isRealDay =
    month >= 0 && month < 12 && day > 0 && Date.UTC(year, month, day) < Date.UTC(year, month + 1);
  // JavaScript takes the years 0 to 99 for 1900 to 1999.
  if (!isRealDay || year < 100 || hour > 23 || minute > 59 || second > 60) return undefined;

  const zone = match[8];
  const wholeSeconds =
    zone === undefined && defaultZone === 'local'
      ? new Date(year, month, day, hour, minute, second).getTime()
      : Date.UTC(year, month, day, hour, minute, second) - offsetMs(zone ?? 'Z');
  return within(wholeSeconds, match[7]);
}
