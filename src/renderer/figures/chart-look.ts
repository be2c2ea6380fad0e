// What all charts have in common.
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatDay, formatShortTime, type Clock } from '../format/time.ts';

export const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

export const timeOptions = ({ zone }: Clock): Pick<uPlot.Options, 'ms' | 'tzDate'> => ({
  ms: 1,
  tzDate: (time) => (zone === 'utc' ? uPlot.tzDate(new Date(time), 'Etc/UTC') : new Date(time)),
});

export const bars = (colour: string): uPlot.Series => ({
  fill: token(colour),
  width: 0,
  points: { show: false },
  paths: uPlot.paths.bars?.({ size: [0.8, 48] }),
});

export function tickLabels(ticks: number[], clock: Clock): string[] {
  return ticks.map((tick, index) => {
    const [day, time] = [formatDay(tick, clock), formatShortTime(tick, clock.zone)];
    if (time === '00:00') return day;
    // On the first tick, which may stand at the very edge, the longer label would be cut off.
    return index === 1 ? `${day} ${time}` : time;
  });
}
