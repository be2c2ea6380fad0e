// Facets, charts and badges run beside every list. They share their rounds, or each would fill the others' rest.
import { useState } from 'react';
import { useScope } from '../state/live.ts';
import { useStatus } from '../state/service-state.ts';
import { createStore, useStore } from '../state/store.ts';
import { lazily, useNextRound } from './pacing.ts';

const PACE = lazily('facets', 'histogram', 'countSlower', 'countItems', 'findDoubledServers');

/** How far the records had come at the start of the last round. */
const roundStore = createStore('');

/** Starts the rounds. It is mounted once, and as a component so that nothing else renders with each query. */
export function SideRounds() {
  const progress = JSON.stringify([useStatus((status) => status.sequence), useScope('call').asOf]);
  useNextRound(progress !== useStore(roundStore), PACE, () => roundStore.set(progress));
  return null;
}

/** Follows a value that changes with the records, round by round. A new `subject` gets through at once. */
export function useSidePaced<Value>(latest: Value, subject = ''): Value {
  const turn = useStore(roundStore) + subject;
  const [held, setHeld] = useState({ value: latest, turn });
  if (held.turn !== turn) setHeld({ value: latest, turn });
  return held.turn === turn ? held.value : latest;
}
