import { useEffect, useEffectEvent, useMemo, useState, type RefObject } from 'react';
import { call } from '../service/client.ts';
import { callListStore, useSort } from '../state/call-list.ts';
import { useGeneration, useScope } from '../state/live.ts';
import { questionOf, type Listing } from '../state/selection.ts';
import { useElementSize } from '../widgets/use-element-size.ts';
import { ROW_HEIGHT, rowsInView, scrollGeometry, topShowing } from './scroll-geometry.ts';
import { useRowWindow } from './use-row-window.ts';
import { useScrollTrack } from './use-scroll-track.ts';

export const HEADER_HEIGHT = 26;

/** How many rows stay above a row that the list jumps to. */
const ROWS_OF_CONTEXT = 8;

const topNear = (index: number) => Math.max(0, index - ROWS_OF_CONTEXT) * ROW_HEIGHT;

export type VirtualList = ReturnType<typeof useVirtualList>;

/** The position in a list of records, and the rows to draw there. */
export function useVirtualList(scroller: RefObject<HTMLElement | null>) {
  const [scope, sort, generation] = [useScope('call'), useSort(), useGeneration()];
  const listing = useMemo((): Listing => ({ scope, sort, generation }), [scope, sort, generation]);
  const { width: viewWidth, height } = useElementSize(scroller);
  const viewHeight = Math.max(0, height - HEADER_HEIGHT);
  const rowsPerView = Math.floor(viewHeight / ROW_HEIGHT);

  const [top, setTop] = useState(() => topNear(callListStore.get().selection?.cursor.index ?? 0));
  const [question, setQuestion] = useState(questionOf(listing));
  if (question !== questionOf(listing)) {
    setQuestion(questionOf(listing));
    setTop(0);
  }

  const wanted = rowsInView(top, viewHeight);
  const rowWindow = useRowWindow(listing, wanted.start);
  const { loaded, rowCount, reachableRows, isSettled, isOutdated } = rowWindow;
  const { trackHeight, maxTop, scale } = scrollGeometry(reachableRows, viewHeight);
  if (isSettled && rowCount !== undefined && top > maxTop) setTop(maxTop);
  useScrollTrack(scroller, { top, setTop, maxTop, scale });

  // The old rows stay where they are until those for the new position have arrived.
  const { offset = 0, rows = [], reachesEnd = false } = loaded ?? {};
  const isLoaded =
    !isOutdated && offset <= wanted.start && (reachesEnd || wanted.end <= offset + rows.length);
  const [lastLoadedTop, setLastLoadedTop] = useState(top);
  if (isLoaded && lastLoadedTop !== top) setLastLoadedTop(top);
  const shownTop = Math.max(isLoaded ? top : lastLoadedTop, offset * ROW_HEIGHT);
  const { start, end } = rowsInView(shownTop, viewHeight);
  const shownRows = useMemo(
    () => loaded?.rows.slice(start - loaded.offset, end - loaded.offset) ?? [],
    [loaded, start, end],
  );

  // When records come or go above the view, the first row in it keeps its place.
  const findAnchor = useEffectEvent(() =>
    top > 0 && !isOutdated && !isSettled && shownRows[0] ? { id: shownRows[0].id, index: start } : undefined,
  );
  useEffect(() => {
    const anchor = findAnchor();
    if (!anchor) return;
    const controller = new AbortController();
    call('locateRecord', { scope: listing.scope, sort: listing.sort, id: anchor.id }, controller.signal).then(
      (index) => {
        if (index === null || controller.signal.aborted) return;
        setTop((old) => Math.max(0, old + (index - anchor.index) * ROW_HEIGHT));
      },
      // If this fails, so does the list's own query, which says why.
      () => undefined,
    );
    return () => controller.abort();
  }, [listing]);

  return {
    ...rowWindow,
    listing,
    shownRows,
    firstShown: start,
    /** How far the first shown row is scrolled out of view. */
    overhang: shownTop - start * ROW_HEIGHT,
    isAtTop: top === 0,
    trackHeight,
    viewWidth,
    viewHeight,
    rowsPerView,
    scrollToTop: () => setTop(0),
    reveal: (index: number) => setTop((old) => topShowing(index, old, viewHeight)),
    /** Like `reveal`, but shows what lies around a row that was out of view. */
    jumpTo: (index: number) =>
      setTop((old) => (topShowing(index, old, viewHeight) === old ? old : topNear(index))),
  };
}
