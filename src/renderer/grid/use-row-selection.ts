import { useEffect, useEffectEvent, useRef } from 'react';
import { call } from '../service/client.ts';
import { callListStore, setSelection, useSelection } from '../state/call-list.ts';
import { attempt, notify } from '../state/notices.ts';
import { extendTo, isSameListing, relocate, selectRange, toggle, type Mark } from '../state/selection.ts';
import type { VirtualList } from './use-virtual-list.ts';

export type SelectMode = 'only' | 'extend' | 'toggle';

export type RowSelection = ReturnType<typeof useRowSelection>;

/** Keeps the selection's positions true as the listing changes. */
function useRelocation({ listing, jumpTo }: VirtualList) {
  const selection = useSelection();
  const reveal = useEffectEvent(jumpTo);
  useEffect(() => {
    if (!selection || (isSameListing(selection.listing, listing) && !selection.wantsReveal)) return;
    const controller = new AbortController();
    const { scope, sort } = listing;
    void relocate(selection, listing, (id) => call('locateRecord', { scope, sort, id }, controller.signal))
      .catch(() => null)
      .then((moved) => {
        if (controller.signal.aborted) return;
        setSelection(moved);
        if (moved && selection.wantsReveal) reveal(moved.cursor.index);
      });
    return () => controller.abort();
  }, [selection, listing]);
}

/** What mouse and keys can do to the selection. Positions are those of the rows on show. */
export function useRowSelection(list: VirtualList) {
  useRelocation(list);
  const { listing = list.listing, offset = 0, rows = [] } = list.loaded ?? {};
  const { scope, sort } = listing;
  /** A move whose row is still being fetched. The next key starts from it, and overtakes it. */
  const pending = useRef<{ index: number }>(undefined);

  function loadedMark(index: number): Mark | undefined {
    const row = rows[index - offset];
    return row && { id: row.id, index };
  }

  async function fetchMark(index: number): Promise<Mark | undefined> {
    const [row] = await call('listRecords', { scope, sort, offset: index, limit: 1 });
    return row && { id: row.id, index };
  }

  const lastIndex = async () => (list.rowCount ?? (await call('countRecords', { scope })).matched) - 1;

  function cursorIndex(): number | undefined {
    const cursor = callListStore.get().selection?.cursor;
    const loadedAt = rows.findIndex(({ id }) => id === cursor?.id);
    return pending.current?.index ?? (loadedAt >= 0 ? offset + loadedAt : cursor?.index);
  }

  function select(mark: Mark, mode: SelectMode) {
    const old = callListStore.get().selection;
    const isFresh = mode === 'only' || !old || !isSameListing(old.listing, listing);
    if (isFresh) setSelection(selectRange(listing, mark));
    else setSelection(mode === 'extend' ? extendTo(old, mark) : toggle(old, mark, loadedMark));
  }

  async function moveTo(wanted: number, mode: SelectMode = 'only', scroll = list.reveal) {
    const move = { index: Math.max(0, Math.min(wanted, (list.rowCount ?? Infinity) - 1)) };
    pending.current = move;
    try {
      const mark = loadedMark(move.index) ?? (await fetchMark(move.index));
      if (!mark || pending.current !== move) return;
      select(mark, mode);
      scroll(mark.index);
    } finally {
      if (pending.current === move) pending.current = undefined;
    }
  }

  /** A key that follows a new filter at once means the rows to come, not those still on show. */
  async function selectFirstToCome() {
    const coming = list.listing;
    const [row] = await call('listRecords', { scope: coming.scope, sort: coming.sort, offset: 0, limit: 1 });
    if (row) setSelection(selectRange(coming, { id: row.id, index: 0 }));
  }

  async function moveToFailure(backwards: boolean) {
    // A cursor that was scrolled away is not where the user is looking.
    const cursor = cursorIndex() ?? -1;
    const isInView = pending.current ?? list.shownRows[cursor - list.firstShown];
    const from = isInView ? cursor : list.firstShown - 1;
    const index = await call('findFailure', { scope, sort, from, backwards });
    if (index === null) notify(`No failed call further ${backwards ? 'up' : 'down'}`);
    else await moveTo(index, 'only', list.jumpTo);
  }

  async function selectAll() {
    const last = await lastIndex();
    if (last < 0) return;
    const [from, to] = await Promise.all(
      [0, last].map(async (index) => loadedMark(index) ?? fetchMark(index)),
    );
    if (from && to) setSelection(selectRange(listing, from, to));
  }

  return {
    moveTo: (index: number, mode?: SelectMode) => attempt(moveTo(index, mode)),
    moveBy(step: number, mode?: SelectMode) {
      const from = cursorIndex();
      if (from !== undefined) attempt(moveTo(from + step, mode));
      else attempt(list.isOutdated ? selectFirstToCome() : moveTo(list.firstShown, mode));
    },
    moveToEnd: (mode?: SelectMode) => attempt(lastIndex().then((index) => moveTo(index, mode))),
    moveToFailure: (backwards: boolean) => attempt(moveToFailure(backwards)),
    selectAll: () => attempt(selectAll()),
    clear: () => setSelection(null),
  };
}
