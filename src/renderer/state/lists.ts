import type { Sort } from '@shared/contract/queries.ts';
import type { RecordKind } from '@shared/contract/records.ts';
import type { Selection } from './selection.ts';
import { createStore, patch, useStorePart, type Store } from './store.ts';

interface ListState {
  sort: Sort;
  selection: Selection | null;
}

const createListStore = () =>
  createStore<ListState>({ sort: { key: 'time', descending: true }, selection: null });

export const listStores: Record<RecordKind, Store<ListState>> = {
  call: createListStore(),
  feedback: createListStore(),
};

export const useSort = (kind: RecordKind) => useStorePart(listStores[kind], ({ sort }) => sort);
export const useSelection = (kind: RecordKind) =>
  useStorePart(listStores[kind], ({ selection }) => selection);

export const setSort = (kind: RecordKind, sort: Sort) => patch(listStores[kind], { sort });
export const setSelection = (kind: RecordKind, selection: Selection | null) =>
  patch(listStores[kind], { selection });

/** Brings back an earlier selection, and has the list scroll to it. */
export const returnTo = (kind: RecordKind, selection: Selection | null) =>
  setSelection(kind, selection && { ...selection, wantsReveal: true });
