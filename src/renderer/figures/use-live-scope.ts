import type { InsightScope } from '@shared/contract/insights.ts';
import type { ServiceCall } from '@shared/contract/service.ts';
import { useMemo } from 'react';
import { lazily, useNextRound } from '../service/pacing.ts';
import { useIsBehind } from '../service/use-live-rounds.ts';
import { advance, useIsPaused, useScope } from '../state/live.ts';

/** The window's scope. It takes in new records whenever these calls have had their rest, unless it is held. */
export function useLiveScope(calls: ServiceCall[], isHeld = false): InsightScope {
  const scope = useScope('call');
  const isPaused = useIsPaused();
  useNextRound(useIsBehind() && !isPaused && !isHeld, lazily(...calls), advance);
  return useMemo(() => ({ filter: scope.filter, asOf: scope.asOf }), [scope]);
}
