import { createStore, useStore } from './store.ts';

export type Overlay = 'sources' | 'export' | 'help' | 'savedFilters';

const overlayStore = createStore<Overlay | null>(null);

export const useOverlay = () => useStore(overlayStore);

export function openOverlay(overlay: Overlay): void {
  // Closing the export dialog would cancel a running export.
  if (overlayStore.get() !== 'export') overlayStore.set(overlay);
}

export const closeOverlay = () => overlayStore.set(null);
