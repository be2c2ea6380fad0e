import type { Sort } from '@shared/contract/queries.ts';
import type { Selection } from './selection.ts';
import { createStore, patch, useStorePart } from './store.ts';

export interface CallList {
  sort: Sort;
  selection: Selection | null;
}

export const NEWEST_FIRST: Sort = { key: 'time', descending: true };

export const callListStore = createStore<CallList>({ sort: NEWEST_FIRST, selection: null });

export const useSort = () => useStorePart(callListStore, ({ sort }) => sort);
export const useSelection = () => useStorePart(callListStore, ({ selection }) => selection);

export const setSort = (sort: Sort) => patch(callListStore, { sort });
export const setSelection = (selection: Selection | null) => patch(callListStore, { selection });

/** Brings back an earlier order and selection, and has the list scroll to it. */
export const returnTo = ({ sort, selection }: CallList) =>
  callListStore.set({ sort, selection: selection && { ...selection, wantsReveal: true } });
