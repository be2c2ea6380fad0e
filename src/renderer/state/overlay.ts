import { createStore, useStore } from './store.ts';

export type Overlay = 'sources' | 'export' | 'help' | 'savedFilters';

const overlayStore = createStore<Overlay | null>(null);

export const useOverlay = () => useStore(overlayStore);

export function openOverlay(overlay: Overlay): void {
  // A menu command must not close a dialog, which may be in the middle of an export.
  if (overlayStore.get() === null) overlayStore.set(overlay);
}

export const closeOverlay = () => overlayStore.set(null);
