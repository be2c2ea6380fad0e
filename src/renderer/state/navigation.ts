// The view and the filter on show, and the way back to earlier ones.
import { parseFilter } from '@shared/filter/parse.ts';
import { callListStore, returnTo, setSelection, type CallList } from './call-list.ts';
import { onOtherLogs } from './service-state.ts';
import { createStore, patch, useStorePart } from './store.ts';

export type View = 'calls' | 'feedback' | 'errors' | 'tools' | 'sessions';

interface Place {
  view: View;
  /** The filter that runs. It never has an error. */
  filter: string;
}

interface Visit extends Place {
  list: CallList;
}

interface Navigation extends Place {
  /** What the filter box holds. It runs ahead of `filter` while the user types, and may have errors. */
  text: string;
  /** A run of keystrokes is one step of the history. */
  isTyping: boolean;
  back: Visit[];
  forward: Visit[];
}

/** Beyond this, the oldest steps are forgotten. */
const MAX_HISTORY = 100;
const TYPING_PAUSE_MS = 80;

const START = { filter: '', text: '', isTyping: false, back: [], forward: [] };

export const navigationStore = createStore<Navigation>({ view: 'calls', ...START });

export const useNavigation = <Part>(select: (navigation: Navigation) => Part) =>
  useStorePart(navigationStore, select);
export const useFilter = () => useNavigation(({ filter }) => filter);

const isValid = (text: string) => parseFilter(text).errors.length === 0;

function currentVisit(): Visit {
  const { view, filter } = navigationStore.get();
  return { view, filter, list: callListStore.get() };
}

const stepAway = () => ({
  back: [...navigationStore.get().back, currentVisit()].slice(-MAX_HISTORY),
  forward: [],
});

function runTypedText() {
  const { text, filter, isTyping } = navigationStore.get();
  if (text.trim() === filter || !isValid(text)) return;
  patch(navigationStore, { ...(isTyping ? {} : stepAway()), filter: text.trim(), isTyping: true });
}

let typingTimer: number | undefined;

export function typeFilter(text: string): void {
  patch(navigationStore, { text });
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(runTypedText, TYPING_PAUSE_MS);
}

export function finishTyping(): void {
  runTypedText();
  patch(navigationStore, { isTyping: false });
}

export function showView(view: View): void {
  finishTyping();
  if (view !== navigationStore.get().view) patch(navigationStore, { ...stepAway(), view });
}

/** Changes view and filter in one step of the history. */
export function goTo(view: View, filter: string): void {
  finishTyping();
  patch(navigationStore, { ...stepAway(), view, filter, text: filter });
}

export function editFilter(edit: (filter: string) => string): void {
  finishTyping();
  const text = edit(navigationStore.get().filter);
  patch(navigationStore, { text });
  finishTyping();
}

export const setFilter = (filter: string) => editFilter(() => filter);

export function travel(direction: 'back' | 'forward'): void {
  finishTyping();
  const history = navigationStore.get();
  const visit = history[direction].at(-1);
  if (!visit) return;
  const opposite = direction === 'back' ? 'forward' : 'back';
  patch(navigationStore, {
    view: visit.view,
    filter: visit.filter,
    text: visit.filter,
    [direction]: history[direction].slice(0, -1),
    [opposite]: [...history[opposite], currentVisit()],
  });
  returnTo(visit.list);
}

// A filter from other logs would hide the ones that were just opened.
onOtherLogs(() => {
  patch(navigationStore, START);
  setSelection(null);
});
