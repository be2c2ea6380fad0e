// The moment that the window shows. List, counts and export all ask as of this one value.
import type { AsOf, Scope } from '@shared/contract/queries.ts';
import type { RecordKind } from '@shared/contract/records.ts';
import { useMemo } from 'react';
import { navigationStore, useFilter } from './navigation.ts';
import { statusStore } from './service-state.ts';
import { createStore, patch, useStorePart } from './store.ts';

interface Live {
  asOf: AsOf;
  workspaceId: number;
  revision: number;
  isPaused: boolean;
  /** `asOf` has reached the end of the first load. */
  isLoaded: boolean;
}

const present = (): AsOf => ({ sequence: statusStore.get().sequence, time: Date.now() });

function startAfresh(): Live {
  const { workspaceId, revision } = statusStore.get();
  return { asOf: present(), workspaceId, revision, isPaused: false, isLoaded: false };
}

const liveStore = createStore(startAfresh());

/** Takes in every record that has been loaded so far. */
export const advance = () => patch(liveStore, { asOf: present() });

export const togglePaused = () => patch(liveStore, { isPaused: !liveStore.get().isPaused });

statusStore.subscribe(() => {
  const { workspaceId, revision } = statusStore.get();
  if (workspaceId !== liveStore.get().workspaceId) liveStore.set(startAfresh());
  else if (revision !== liveStore.get().revision) patch(liveStore, { revision });
});

// The first rows wait for no round.
statusStore.subscribe(() => {
  const { asOf, isPaused } = liveStore.get();
  if (asOf.sequence === 0 && statusStore.get().sequence > 0 && !isPaused) advance();
});

function noteEndOfLoad() {
  const { asOf, isLoaded } = liveStore.get();
  const { indexing, sequence } = statusStore.get();
  if (!isLoaded && !indexing && asOf.sequence === sequence) patch(liveStore, { isLoaded: true });
}
statusStore.subscribe(noteEndOfLoad);
liveStore.subscribe(noteEndOfLoad);

// Another filter or view replaces the rows anyway, so it may as well start from the present.
let place = navigationStore.get();
navigationStore.subscribe(() => {
  const before = place;
  place = navigationStore.get();
  if ((place.filter !== before.filter || place.view !== before.view) && !liveStore.get().isPaused) advance();
});

export const useIsPaused = () => useStorePart(liveStore, ({ isPaused }) => isPaused);

export const useIsLoaded = () => useStorePart(liveStore, ({ isLoaded }) => isLoaded);

/** Changes when earlier answers no longer hold, even under the same `asOf`. */
export const useGeneration = () =>
  useStorePart(liveStore, ({ workspaceId, revision }) => `${workspaceId}.${revision}`);

export function useScope(kind: RecordKind): Scope {
  const filter = useFilter();
  const asOf = useStorePart(liveStore, (live) => live.asOf);
  return useMemo(() => ({ filter, kind, asOf }), [filter, kind, asOf]);
}
