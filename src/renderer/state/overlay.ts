import { finishTyping } from './navigation.ts';
import { createStore, useStore } from './store.ts';

export type Overlay = 'sources' | 'export' | 'help' | 'savedFilters' | 'addServer';

const overlayStore = createStore<Overlay | null>(null);

export const useOverlay = () => useStore(overlayStore);

export function openOverlay(overlay: Overlay): void {
  // A dialog works on the filter as it is typed, also within the pause before that runs.
  finishTyping();
  // Closing the export dialog would cancel a running export.
  if (overlayStore.get() !== 'export') overlayStore.set(overlay);
}

export const closeOverlay = () => overlayStore.set(null);
