import { FOCUS_IDS, moveFocus } from '../keys/focus.ts';
import { isTextField, useKeys } from '../keys/use-keys.ts';
import type { RowSelection } from './use-row-selection.ts';

export const LIST_KEYS = {
  next: { label: 'Next row', keys: ['j', 'Down'] },
  previous: { label: 'Previous row', keys: ['k', 'Up'] },
  pageDown: { label: 'Next page', keys: ['PageDown'] },
  pageUp: { label: 'Previous page', keys: ['PageUp'] },
  first: { label: 'First row', keys: ['g', 'Home'] },
  last: { label: 'Last row', keys: ['G', 'End'] },
  nextFailure: { label: 'Next failure', keys: ['e'] },
  previousFailure: { label: 'Previous failure', keys: ['E'] },
  showNew: { label: 'Show new rows', keys: ['n'] },
  extendDown: { label: 'Select downwards', keys: ['J', 'Shift+Down'] },
  extendUp: { label: 'Select upwards', keys: ['K', 'Shift+Up'] },
  extendToFirst: { label: 'Select to the first row', keys: ['Shift+Home'] },
  extendToLast: { label: 'Select to the last row', keys: ['Shift+End'] },
  selectAll: { label: 'Select all', keys: ['CmdOrCtrl+A'] },
  readDetails: { label: 'Go to the details', keys: ['Enter'] },
  clear: { label: 'Close the details', keys: ['Escape'] },
} as const;

/** Letters and Escape work from anywhere in the view. Other keys mean something else outside the list. */
export const isInListReach = (keys: string, target: Element) =>
  keys.length === 1 || keys === 'Escape'
    ? !isTextField(target)
    : target === document.body || target.id === FOCUS_IDS.list;

export function useListKeys(selection: RowSelection, rowsPerView: number, showNew: () => void): void {
  const actions: Record<keyof typeof LIST_KEYS, () => void> = {
    next: () => selection.moveBy(1),
    previous: () => selection.moveBy(-1),
    pageDown: () => selection.moveBy(rowsPerView),
    pageUp: () => selection.moveBy(-rowsPerView),
    first: () => selection.moveTo(0),
    last: () => selection.moveToEnd(),
    nextFailure: () => selection.moveToFailure(false),
    previousFailure: () => selection.moveToFailure(true),
    showNew,
    extendDown: () => selection.moveBy(1, 'extend'),
    extendUp: () => selection.moveBy(-1, 'extend'),
    extendToFirst: () => selection.moveTo(0, 'extend'),
    extendToLast: () => selection.moveToEnd('extend'),
    selectAll: selection.selectAll,
    readDetails: () => moveFocus('details'),
    clear() {
      selection.clear();
      moveFocus('list');
    },
  };
  useKeys(LIST_KEYS, actions, isInListReach);
}
