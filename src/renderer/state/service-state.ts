// The page's copies of the service's status and settings. Nothing renders before both are there.
import type { PageEvent } from '@shared/contract/host.ts';
import type { Preferences, Settings } from '@shared/contract/settings.ts';
import type { Status } from '@shared/contract/status.ts';
import { call, subscribe } from '../service/client.ts';
import { attempt } from './notices.ts';
import { createStore, useStorePart, type Store } from './store.ts';

async function mirror<State>(first: Promise<State>, read: (event: PageEvent) => State | undefined) {
  // An event can overtake the first answer, and is then the newer of the two.
  let store: Store<State> | undefined;
  subscribe((event) => {
    const state = read(event);
    if (state !== undefined) (store ??= createStore<State>(state)).set(state);
  });
  const state = await first;
  return (store ??= createStore<State>(state));
}

export const [statusStore, settingsStore] = await Promise.all([
  mirror(call('status', {}), (event) => (event.type === 'status' ? event.status : undefined)),
  mirror(call('getSettings', {}), (event) => (event.type === 'settings' ? event.settings : undefined)),
]);

export const useStatus = <Part>(select: (status: Status) => Part) => useStorePart(statusStore, select);

export const useSetting = <Key extends keyof Settings>(key: Key) =>
  useStorePart(settingsStore, (settings) => settings[key]);

export const setPreferences = (change: Partial<Preferences>) => attempt(call('setPreferences', change));

/** Calls back when paths are opened or closed, but not when the saved sources' index is merely rebuilt. */
export function onOtherLogs(listener: () => void): void {
  let before = statusStore.get();
  statusStore.subscribe(() => {
    const now = statusStore.get();
    const areOther = now.workspaceId !== before.workspaceId && [before.mode, now.mode].includes('opened');
    before = now;
    if (areOther) listener();
  });
}
