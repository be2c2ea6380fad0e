import { useSyncExternalStore } from 'react';
import type { ZodType } from 'zod';

/** A value that components follow and that plain functions can change. */
export interface Store<State> {
  get: () => State;
  set: (state: State) => void;
  subscribe: (listener: () => void) => () => void;
}

export function createStore<State>(initial: State): Store<State> {
  let state = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => state,
    set(next) {
      state = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A store that outlasts the window. What no longer fits the schema gives way to the default. */
export function createRememberedStore<State>(key: string, schema: ZodType<State>, initial: State) {
  const store = createStore(initial);
  try {
    store.set(schema.parse(JSON.parse(localStorage.getItem(key) ?? '')));
  } catch {
    localStorage.removeItem(key);
  }
  store.subscribe(() => localStorage.setItem(key, JSON.stringify(store.get())));
  return store;
}

export const patch = <State extends object>(store: Store<State>, change: Partial<State>) =>
  store.set({ ...store.get(), ...change });

export const useStore = <State>(store: Store<State>) => useSyncExternalStore(store.subscribe, store.get);

/** Renders only when the part changes. `select` must not build a new object. */
export const useStorePart = <State, Part>(store: Store<State>, select: (state: State) => Part) =>
  useSyncExternalStore(store.subscribe, () => select(store.get()));
