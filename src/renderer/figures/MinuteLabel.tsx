import { formatMoment } from '../format/time.ts';
import { useClock } from '../state/clock.ts';
import { toMinute } from './format.ts';

export function MinuteLabel({ time }: { time: number }) {
  return formatMoment(toMinute(time), useClock());
}
