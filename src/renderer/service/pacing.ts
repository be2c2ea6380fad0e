// Records may arrive faster than a large index can be queried. These hooks keep such queries from
// cancelling each other for ever, and from running without a pause.
import type { ServiceCall } from '@shared/contract/service.ts';
import { useIsFetching } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';

export interface Pace {
  /** The calls that make up one round. */
  calls: readonly ServiceCall[];
  /** After a round, rest this many times as long as it took. */
  restFactor: number;
  minRestMs: number;
}

/** For figures that nobody watches record by record. */
export const lazily = (...calls: ServiceCall[]): Pace => ({ calls, restFactor: 8, minRestMs: 400 });

/** One slow round, as while the index is being built, must not leave the window behind for long. */
const MAX_REST_MS = 5000;

/** Starts a round that is due, once the last one has ended and its rest is over. */
export function useNextRound(isDue: boolean, { calls, restFactor, minRestMs }: Pace, startRound: () => void) {
  const isBusy =
    useIsFetching({ predicate: ({ queryKey }) => calls.some((name) => name === queryKey[0]) }) > 0;
  /** Undefined from the start of a round until its end. */
  const restsUntil = useRef<number>(undefined);
  const start = useEffectEvent(() => {
    restsUntil.current = undefined;
    startRound();
  });
  const rest = useEffectEvent((tookMs: number) => {
    // Others make the same calls, and must not put off a round that is already waiting.
    if (isDue && restsUntil.current !== undefined) return;
    restsUntil.current = performance.now() + Math.min(Math.max(tookMs * restFactor, minRestMs), MAX_REST_MS);
  });

  useEffect(() => {
    if (!isBusy) return;
    const startedAt = performance.now();
    return () => rest(performance.now() - startedAt);
  }, [isBusy]);

  // Without dependencies, since a round can start and end between two renders and leave the next one due.
  useEffect(() => {
    if (!isDue || isBusy) return;
    const timer = setTimeout(start, (restsUntil.current ?? 0) - performance.now());
    return () => clearTimeout(timer);
  });
}

/** Follows a value round by round. A new `subject` is the user's doing, and gets through at once. */
export function usePaced<Value>(latest: Value, pace: Pace, subject = ''): Value {
  const [held, setHeld] = useState({ value: latest, subject });
  if (held.subject !== subject) setHeld({ value: latest, subject });
  useNextRound(held.value !== latest, pace, () => setHeld({ value: latest, subject }));
  return held.subject === subject ? held.value : latest;
}
