import type { Scope } from '@shared/contract/queries.ts';
import type { RecordKind } from '@shared/contract/records.ts';
import { useDeferredValue } from 'react';
import { useGeneration, useIsLoaded, useScope } from '../state/live.ts';
import { useSidePaced } from './side-rounds.ts';

/**
 * The list's scope for a costly call. A new filter and the end of the first load get through at once,
 * and new records at a slower pace.
 */
export function useLazyScope(kind: RecordKind): Scope {
  const scope = useScope(kind);
  const isEmpty = scope.asOf.sequence === 0;
  const subject = JSON.stringify([kind, scope.filter, useGeneration(), isEmpty, useIsLoaded()]);
  // The service runs few queries at a time, so the list's own are sent first.
  return useDeferredValue(useSidePaced(scope, subject));
}
