import { MAX_PAGE_ROWS } from '@shared/contract/queries.ts';
import type { RecordRow } from '@shared/contract/records.ts';
import { useMemo } from 'react';
import { useServiceQuery } from '../service/use-service-query.ts';
import { isSameListing, questionOf, type Listing } from '../state/selection.ts';
import { ROW_HEIGHT } from './scroll-geometry.ts';

/** The window moves in steps of this many rows, and reaches at least one step beyond the view. */
const STEP = 25;

/** The stretch of a listing that is loaded. */
export interface RowWindow {
  listing: Listing;
  offset: number;
  rows: RecordRow[];
  reachesEnd: boolean;
}

/** Loads the rows around those in view. Until they are there, `loaded` is the window before. */
export function useRowWindow(listing: Listing, firstRow: number) {
  const { scope, sort } = listing;
  const offset = Math.max(0, (Math.floor(firstRow / STEP) - 1) * STEP);
  // By the window's height, which is known before the list's, so that the first request is already the right one.
  const limit = Math.min(MAX_PAGE_ROWS, Math.ceil(innerHeight / ROW_HEIGHT) + 3 * STEP);
  const { answer, error } = useServiceQuery('listRecords', { scope, sort, offset, limit });
  const counts = useServiceQuery('countRecords', { scope });

  const loaded = useMemo((): RowWindow | undefined => {
    if (!answer) return undefined;
    const { request, generation, result } = answer;
    return {
      listing: { scope: request.scope, sort: request.sort, generation },
      offset: request.offset,
      rows: result,
      reachesEnd: result.length < request.limit,
    };
  }, [answer]);

  const loadedEnd = loaded ? loaded.offset + loaded.rows.length : 0;
  const showsEnd = loaded?.reachesEnd && (loaded.rows.length > 0 || loaded.offset === 0);
  const isCounted = counts.answer?.request.scope.filter === loaded?.listing.scope.filter;
  // A search shows its first rows long before it has counted the rest.
  const counted = isCounted && counts.result ? counts.result.matched : undefined;
  const rowCount = showsEnd ? loadedEnd : counted;

  return {
    loaded,
    error,
    /** The length of the loaded window's list, if it is known yet. */
    rowCount,
    /** How far the list can be scrolled. */
    reachableRows: Math.max(rowCount ?? 0, loaded?.rows.length ? loadedEnd : 0),
    /** The rows and their count belong to the listing that was asked for. */
    isSettled: loaded !== undefined && isSameListing(loaded.listing, listing) && !counts.isStale,
    /** The rows on show answer an earlier filter or order. */
    isOutdated: loaded !== undefined && questionOf(loaded.listing) !== questionOf(listing),
  };
}
