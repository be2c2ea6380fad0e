// The service sorts and pages. TanStack Table keeps the columns: which are shown, how wide, and sorted by.
import { sortSchema } from '@shared/contract/queries.ts';
import type { RecordRow } from '@shared/contract/records.ts';
import {
  columnResizingFeature,
  columnSizingFeature,
  columnVisibilityFeature,
  createColumnHelper,
  functionalUpdate,
  metaHelper,
  rowSortingFeature,
  tableFeatures,
  useTable,
  type Cell,
} from '@tanstack/react-table';
import { useMemo } from 'react';
import { z } from 'zod';
import type { FilterValue } from '../filter/filter-value.ts';
import { setSort, useSort } from '../state/call-list.ts';
import { createRememberedStore, patch, useStore } from '../state/store.ts';

interface ColumnMeta {
  label: string;
  isNumeric?: boolean;
  isHiddenAtFirst?: boolean;
  /** In a narrower list the column makes way, unless the user has asked for it or sorts by it. */
  minListWidth?: number;
  /** What the cell's context menu includes or excludes. */
  filterValue?: (row: RecordRow) => FilterValue | undefined;
}

const features = tableFeatures({
  columnSizingFeature,
  columnResizingFeature,
  columnVisibilityFeature,
  rowSortingFeature,
  columnMeta: metaHelper<ColumnMeta>(),
});

export const columnHelper = createColumnHelper<typeof features, RecordRow>();
export type RecordColumns = ReturnType<typeof columnHelper.columns>;
export type RecordCell = Cell<typeof features, RecordRow>;
export type RecordTable = ReturnType<typeof useRecordTable>;

const layoutSchema = z.object({
  sizes: z.record(z.string(), z.number().positive()),
  visibility: z.record(z.string(), z.boolean()),
});
const DEFAULT_LAYOUT = { sizes: {}, visibility: {} };

const store = createRememberedStore('columns', layoutSchema, DEFAULT_LAYOUT);

export const resetColumns = () => store.set(DEFAULT_LAYOUT);

export function useRecordTable(columns: RecordColumns, rows: RecordRow[], width: number) {
  const layout = useStore(store);
  const sort = useSort();

  const state = useMemo(() => {
    // A width of 0 has not been measured yet.
    const fits = (minListWidth = 0) => width === 0 || width >= minListWidth;
    const shownAtFirst = columns.map(
      ({ id = '', meta }) =>
        [id, !meta?.isHiddenAtFirst && (fits(meta?.minListWidth) || id === sort.key)] as const,
    );
    return {
      sorting: [{ id: sort.key, desc: sort.descending }],
      columnSizing: layout.sizes,
      columnVisibility: { ...Object.fromEntries(shownAtFirst), ...layout.visibility },
    };
  }, [columns, layout, sort, width]);

  return useTable({
    features,
    columns,
    data: rows,
    getRowId: ({ id }) => id,
    state,
    defaultColumn: { minSize: 44, maxSize: 1600, sortDescFirst: false },
    columnResizeMode: 'onChange',
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange(update) {
      const [next] = functionalUpdate(update, state.sorting);
      setSort(sortSchema.parse({ key: next?.id, descending: next?.desc }));
    },
    onColumnSizingChange: (update) => patch(store, { sizes: functionalUpdate(update, store.get().sizes) }),
    onColumnVisibilityChange(update) {
      const before: Record<string, boolean> = state.columnVisibility;
      const chosen = Object.entries(functionalUpdate(update, before)).filter(
        ([id, isShown]) => isShown !== before[id],
      );
      patch(store, { visibility: { ...layout.visibility, ...Object.fromEntries(chosen) } });
    },
  });
}
