import type { ItemKind } from '@shared/contract/triage.ts';
import { editFilter, goTo, useFilter } from '../state/navigation.ts';
import { onOtherLogs } from '../state/service-state.ts';
import { createStore, patch, useStore, type Store } from '../state/store.ts';
import { overridesTabs, withoutItemTerms, type Tab } from './tabs.ts';

/** The item being read. When it leaves the list, the one that slides into its place takes over. */
export interface Cursor {
  id: string | null;
  index: number;
}

/** Where the user is in one list. */
export interface ListPlace {
  cursor: Cursor;
  /** Items that are ticked for a joint decision. */
  checked: readonly string[];
}

interface InboxState {
  tab: Tab;
  /** By tab and filter, so that Back finds its place again. */
  places: ReadonlyMap<string, ListPlace>;
}

const REMEMBERED_PLACES = 20;
const TOP: ListPlace = { cursor: { id: null, index: 0 }, checked: [] };

function createInboxStore() {
  const start: InboxState = { tab: 'inbox', places: new Map() };
  const store = createStore(start);
  onOtherLogs(() => store.set(start));
  return store;
}

const inboxStores: Record<ItemKind, Store<InboxState>> = {
  feedback: createInboxStore(),
  error: createInboxStore(),
};

export const RECORD_KINDS = { feedback: 'feedback', error: 'call' } as const;
const ITEM_VIEWS = { feedback: 'feedback', error: 'errors' } as const;
export const OCCURRENCE_NOUNS: Record<ItemKind, string> = { feedback: 'report', error: 'failure' };

export function useInboxPlace(kind: ItemKind) {
  const store = inboxStores[kind];
  const filter = useFilter();
  const state = useStore(store);
  const tab = overridesTabs(filter) ? null : state.tab;
  const key = JSON.stringify([tab, filter]);

  function change(part: Partial<ListPlace>) {
    const { places } = store.get();
    const others = [...places].filter(([other]) => other !== key).slice(-REMEMBERED_PLACES);
    patch(store, { places: new Map([...others, [key, { ...(places.get(key) ?? TOP), ...part }]]) });
  }
  return { tab, ...(state.places.get(key) ?? TOP), change };
}

export function showTab(kind: ItemKind, tab: Tab): void {
  patch(inboxStores[kind], { tab });
  editFilter((filter) => (overridesTabs(filter) ? withoutItemTerms(filter) : filter));
}

export const showItem = ({ kind, id }: { kind: ItemKind; id: string }) =>
  goTo(ITEM_VIEWS[kind], `item:${id}`);
