import { useRef, type MouseEvent } from 'react';
import { moveFocus } from '../keys/focus.ts';
import { hasPrimaryModifier } from '../keys/keys.ts';
import { NEWEST_FIRST, setSort, useSelection } from '../state/call-list.ts';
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

const CURSOR_ID = 'cursor-row';

function modeOf(event: MouseEvent): SelectMode {
  if (event.shiftKey) return 'extend';
  return hasPrimaryModifier(event) ? 'toggle' : 'only';
}

/** A list of calls of any length. It draws only the rows in view, on a pane that sticks to the scroller. */
export function RecordGrid({ columns }: { columns: RecordColumns }) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualList(scroller);
  const table = useRecordTable(columns, list.shownRows, list.viewWidth);
  const selection = useSelection();
  const selecting = useRowSelection(list);

  function showNew() {
    advance();
    // In any other order, the new rows would be scattered over the list.
    setSort(NEWEST_FIRST);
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
    list.loaded && list.rowCount === 0 && <EmptyList kind="call" scope={list.loaded.listing.scope} />
  );

  return (
    <div className={styles.frame} data-outdated={list.isOutdated}>
      <GridScroller
        ref={scroller}
        aria-label="Tool calls"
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
        <ColumnMenu table={table} onReset={resetColumns} />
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
