import { fieldTerm } from '@shared/filter/edit.ts';
import { goTo } from '../state/navigation.ts';
import { createStore } from '../state/store.ts';

/** The record that the next waterfall is to select. */
export const wantedRecordStore = createStore<string | null>(null);

export const sessionFilter = (session: string) => fieldTerm('session', session);

export function showInSession(session: string, recordId: string): void {
  wantedRecordStore.set(recordId);
  goTo('sessions', sessionFilter(session));
}
