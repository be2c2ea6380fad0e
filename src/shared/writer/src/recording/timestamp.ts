let latest = { second: NaN, prefix: '' };

/** `toISOString`, which is slow enough to show in a call's overhead, once for each second. */
export function isoTimestamp(date: Date): string {
  const second = Math.floor(date.getTime() / 1000);
  if (second !== latest.second) latest = { second, prefix: date.toISOString().slice(0, -'000Z'.length) };
  return `${latest.prefix}${String(date.getTime() - second * 1000).padStart(3, '0')}Z`;
}
