import type { ServiceCall } from '@shared/contract/service.ts';
import { parseFilter } from '@shared/filter/parse.ts';
import { useClock } from '../state/clock.ts';
import { advance, useIsPaused, useScope } from '../state/live.ts';
import { useStatus } from '../state/service-state.ts';
import { useNextRound } from './pacing.ts';

const movesWithTheClock = (filter: string) =>
  parseFilter(filter).terms.some((term) => term.type === 'time' && !('instant' in term.bound));

/** Whether records have arrived since the window's `asOf`, or a range such as `since:1h` has moved on. */
export function useIsBehind(): boolean {
  const { filter, asOf } = useScope('call');
  const sequence = useStatus((status) => status.sequence);
  const { now } = useClock();
  return sequence > asOf.sequence || (now > asOf.time && movesWithTheClock(filter));
}

/** Keeps a view live unless the user has paused, at a pace that these calls can hold. */
export function useLiveRounds(...calls: ServiceCall[]): void {
  const [isPaused, isBehind] = [useIsPaused(), useIsBehind()];
  useNextRound(!isPaused && isBehind, { calls, restFactor: 4, minRestMs: 150 }, advance);
}
