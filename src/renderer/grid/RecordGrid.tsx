import type { RecordKind } from '@shared/contract/records.ts';
import { useRef, type MouseEvent } from 'react';
import { moveFocus } from '../keys/focus.ts';
import { hasPrimaryModifier } from '../keys/keys.ts';
import { setSort, useSelection } from '../state/lists.ts';
import { advance } from '../state/live.ts';
import { isSameListing, isSelected } from '../state/selection.ts';
import { ColumnMenu } from './ColumnMenu.tsx';
import { EmptyList, FailedList } from './EmptyList.tsx';
import { GridHeader } from './GridHeader.tsx';
import { GridScroller } from './GridScroller.tsx';
import { useListKeys } from './list-keys.ts';
import { LiveTail } from './LiveTail.tsx';
import { resetColumns, useRecordTable, type RecordColumns } from './record-table.ts';
import styles from './RecordGrid.module.css';
import { RowCells } from './RowCells.tsx';
import { ROW_HEIGHT } from './scroll-geometry.ts';
import { useRowSelection, type SelectMode } from './use-row-selection.ts';
import { HEADER_HEIGHT, useVirtualList } from './use-virtual-list.ts';

interface RecordGridProps {
  kind: RecordKind;
  label: string;
  columns: RecordColumns;
}

const CURSOR_ID = 'cursor-row';

function modeOf(event: MouseEvent): SelectMode {
  if (event.shiftKey) return 'extend';
  return hasPrimaryModifier(event) ? 'toggle' : 'only';
}

/** A list of records of any length. It draws only the rows in view, on a pane that sticks to the scroller. */
export function RecordGrid({ kind, label, columns }: RecordGridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualList(kind, scroller);
  const table = useRecordTable(kind, columns, list.shownRows, list.viewWidth);
  const selection = useSelection(kind);
  const selecting = useRowSelection(kind, list);

  function showNew() {
    advance();
    // In any other order, the new rows would be scattered over the list.
    setSort(kind, { key: 'time', descending: true });
    list.scrollToTop();
    moveFocus('list');
  }
  useListKeys(selecting, list.rowsPerView, showNew);

  const hasPositions = selection && list.loaded && isSameListing(selection.listing, list.loaded.listing);
  const cursorId = selection?.cursor.id;
  const widths = table.getVisibleLeafColumns().map((column) => column.getSize());
  const gridTemplateColumns = widths
    .map((width, index) => (index === widths.length - 1 ? `minmax(${width}px, 1fr)` : `${width}px`))
    .join(' ');

  const message = list.error ? (
    <FailedList error={list.error} />
  ) : (
    list.loaded && list.rowCount === 0 && <EmptyList kind={kind} scope={list.loaded.listing.scope} />
  );

  return (
    <div className={styles.frame} data-outdated={list.isOutdated}>
      <GridScroller
        ref={scroller}
        aria-label={label}
        aria-rowcount={list.rowCount === undefined ? -1 : list.rowCount + 1}
        aria-multiselectable
        aria-busy={list.isOutdated}
        aria-activedescendant={list.shownRows.some(({ id }) => id === cursorId) ? CURSOR_ID : undefined}
        layout={list}
        minWidth={table.getTotalSize()}
        header={<GridHeader table={table} style={{ gridTemplateColumns, height: HEADER_HEIGHT }} />}
      >
        {table.getRowModel().rows.map((row, position) => {
          const index = list.firstShown + position;
          return (
            <div
              // By place, so that other records reuse these elements, which is much cheaper than new ones.
              key={position}
              id={row.id === cursorId ? CURSOR_ID : undefined}
              className={styles.row}
              style={{ gridTemplateColumns, height: ROW_HEIGHT }}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={hasPositions ? isSelected(selection, index) : row.id === cursorId}
              data-cursor={row.id === cursorId}
              onMouseDown={(event) => {
                // On the press, since under a live tail another row may lie here by the release.
                if (event.button === 0) selecting.moveTo(index, modeOf(event));
              }}
            >
              <RowCells cells={row.getVisibleCells()} />
            </div>
          );
        })}
      </GridScroller>
      <div className={styles.columnMenu}>
        <ColumnMenu table={table} onReset={() => resetColumns(kind)} />
      </div>
      {message && (
        <div className={styles.message} style={{ top: HEADER_HEIGHT }}>
          {message}
        </div>
      )}
      <LiveTail
        scope={list.listing.scope}
        isReading={!list.isAtTop || selection !== null}
        onShowNew={showNew}
      />
    </div>
  );
}
