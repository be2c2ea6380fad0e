export { countOf, formatCount } from '@shared/counts.ts';

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 100_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 6_000_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** In steps of 1,000, with a decimal only while the number has one digit. */
function scale(amount: number, units: readonly string[]): string {
  let step = 0;
  while (step < units.length - 1 && amount / 1000 ** step >= 999.5) step++;
  const scaled = amount / 1000 ** step;
  return scaled.toFixed(step > 0 && scaled < 9.95 ? 1 : 0) + (units[step] ?? '');
}

export const formatSize = (characters: number) => scale(characters, ['', 'k', 'M']);

export const formatBytes = (bytes: number) => scale(bytes, [' B', ' kB', ' MB', ' GB', ' TB']);
