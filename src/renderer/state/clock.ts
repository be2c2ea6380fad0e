import type { Clock } from '../format/time.ts';
import { useSetting } from './service-state.ts';
import { createStore, useStore } from './store.ts';

const TICK_MS = 60_000;

const nowStore = createStore(Date.now());
setInterval(() => nowStore.set(Date.now()), TICK_MS);

/** The time to within a minute, and the zone that the user reads times in. */
export const useClock = (): Clock => ({ now: useStore(nowStore), zone: useSetting('timeZone') });
