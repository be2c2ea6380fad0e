import { MAX_PAGE_ROWS } from '@shared/contract/queries.ts';
import { useCallback, type SetStateAction } from 'react';
import { ROW_HEIGHT } from '../grid/scroll-geometry.ts';
import { onOtherLogs } from '../state/service-state.ts';
import { createStore, patch, useStore, type Store } from '../state/store.ts';

interface Place {
  /** What the list was showing. Another question starts at the top. */
  question: string;
  top: number;
  cursor: number | null;
}

const START = { top: 0, cursor: null };

/** Outlasts the list, so that Back returns to the same rows. */
export function createPlaceStore() {
  const store = createStore<Place>({ question: '', ...START });
  onOtherLogs(() => patch(store, START));
  return store;
}

/** The page moves in steps of this many rows, and reaches a step beyond the view on either side. */
const STEP = 20;

export type Viewport = ReturnType<typeof useViewport>;

/** The position in a FigureGrid, and the page of rows to load for it. */
export function useViewport(store: Store<Place>, question: string) {
  const stored = useStore(store);
  const { top, cursor } = stored.question === question ? stored : START;
  // The window's height is known before the list's, which saves the first page a second query.
  const steps = Math.ceil(window.innerHeight / ROW_HEIGHT / STEP) + 3;

  const move = useCallback(
    (change: (place: Omit<Place, 'question'>) => Partial<Place>) => {
      const place = store.get().question === question ? store.get() : START;
      patch(store, { ...place, ...change(place), question });
    },
    [store, question],
  );
  const setTop = useCallback(
    (next: SetStateAction<number>) =>
      move((place) => ({ top: typeof next === 'number' ? next : next(place.top) })),
    [move],
  );

  return {
    top,
    cursor,
    setTop,
    move,
    page: {
      offset: Math.max(0, (Math.floor(top / ROW_HEIGHT / STEP) - 1) * STEP),
      limit: Math.min(MAX_PAGE_ROWS, steps * STEP),
    },
  };
}
