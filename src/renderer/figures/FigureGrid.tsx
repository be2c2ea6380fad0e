import { ArrowDown, ArrowUp } from 'lucide-react';
import { useId, useRef, type ReactNode } from 'react';
import headerStyles from '../grid/GridHeader.module.css';
import { GridScroller } from '../grid/GridScroller.tsx';
import { isInListReach, LIST_KEYS } from '../grid/list-keys.ts';
import styles from '../grid/RecordGrid.module.css';
import { ROW_HEIGHT, rowsInView, scrollGeometry, topShowing } from '../grid/scroll-geometry.ts';
import { useScrollTrack } from '../grid/use-scroll-track.ts';
import { HEADER_HEIGHT } from '../grid/use-virtual-list.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useElementSize } from '../widgets/use-element-size.ts';
import type { Viewport } from './use-viewport.ts';

export interface FigureColumn<Row, Key = never> {
  label: string;
  /** Explains the figure. */
  hint?: string;
  /** In pixels. With `grow`, the column takes that share of the space that is left. */
  width: number;
  grow?: number;
  isNumeric?: boolean;
  sortKey?: Key;
  /** Stands in for the label. Like `cell`, it gets the rows in view. */
  header?: (inView: Row[]) => ReactNode;
  cell: (row: Row, place: { index: number; inView: Row[] }) => ReactNode;
}

export interface FigureSort<Key> {
  key: Key;
  descending: boolean;
}

interface FigureGridProps<Row, Key> {
  label: string;
  columns: FigureColumn<Row, Key>[];
  viewport: Viewport;
  rowCount: number;
  /** The rows that are loaded, and the position of the first. */
  rows: Row[];
  offset: number;
  isOutdated: boolean;
  sort?: FigureSort<Key>;
  onSort?: (sort: FigureSort<Key>) => void;
  /** Called on Enter and on a click, after the cursor has moved to the row. */
  onOpen: (row: Row, by: 'key' | 'click') => void;
  rowClass?: (row: Row, index: number) => string | undefined;
  children?: ReactNode;
}

const { next, previous, pageDown, pageUp, first, last, readDetails } = LIST_KEYS;
const open = { ...readDetails, label: 'Open the row' };
export const FIGURE_KEYS = { next, previous, pageDown, pageUp, first, last, open };

function HeaderCell<Row, Key>(props: { column: FigureColumn<Row, Key>; inView: Row[] } & Sorting<Key>) {
  const { column, inView, sort, onSort } = props;
  const { label, hint, sortKey: key, isNumeric = false } = column;
  const isSorted = sort !== undefined && sort.key === key;
  return (
    <div
      className={headerStyles.column}
      role="columnheader"
      title={hint}
      aria-sort={isSorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
      data-numeric={isNumeric || undefined}
    >
      {key === undefined ? (
        <span className={headerStyles.label}>{column.header?.(inView) ?? label}</span>
      ) : (
        <button
          className={headerStyles.label}
          onClick={() => onSort?.({ key, descending: isSorted ? !sort.descending : isNumeric })}
        >
          {label}
          {isSorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      )}
    </div>
  );
}

type Sorting<Key> = Pick<FigureGridProps<unknown, Key>, 'sort' | 'onSort'>;

/** A table of any length for rows that are not records. It looks and scrolls like the list of calls. */
export function FigureGrid<Row, Key>(props: FigureGridProps<Row, Key>) {
  const { label, columns, viewport, rowCount, rows, offset, isOutdated, onOpen } = props;
  const { cursor, setTop, move } = viewport;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const viewHeight = Math.max(0, useElementSize(scroller).height - HEADER_HEIGHT);
  const { trackHeight, maxTop, scale } = scrollGeometry(rowCount, viewHeight);
  const top = Math.min(viewport.top, maxTop);
  useScrollTrack(scroller, { top, setTop, maxTop, scale });

  // Until the rows for a new position arrive, the nearest loaded ones stay on show.
  const shownTop = Math.max(
    offset * ROW_HEIGHT,
    Math.min(top, (offset + rows.length) * ROW_HEIGHT - viewHeight),
  );
  const { start, end } = rowsInView(shownTop, viewHeight);
  const inView = rows.slice(start - offset, end - offset);

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(rowCount - 1, wanted));
    move(() => ({ cursor: index, top: topShowing(index, top, viewHeight) }));
  }
  const moveBy = (step: number) => () => moveTo(cursor === null ? start : cursor + step);
  const rowsPerView = Math.floor(viewHeight / ROW_HEIGHT);
  const actions = {
    next: moveBy(1),
    previous: moveBy(-1),
    pageDown: moveBy(rowsPerView),
    pageUp: moveBy(-rowsPerView),
    first: () => moveTo(0),
    last: () => moveTo(rowCount),
    open() {
      const row = cursor === null ? undefined : rows[cursor - offset];
      if (row) onOpen(row, 'key');
    },
  };
  useKeys(FIGURE_KEYS, actions, isInListReach);

  const minWidth = columns.reduce((sum, { width }) => sum + width, 0);
  const gridTemplateColumns = columns
    .map(({ width, grow }) => (grow ? `minmax(${width}px, ${grow}fr)` : `${width}px`))
    .join(' ');

  return (
    <div className={styles.frame} data-outdated={isOutdated}>
      <GridScroller
        ref={scroller}
        aria-label={label}
        aria-rowcount={rowCount + 1}
        aria-busy={isOutdated}
        aria-activedescendant={cursor !== null && inView[cursor - start] ? cursorId : undefined}
        layout={{ trackHeight, viewHeight, overhang: shownTop - start * ROW_HEIGHT }}
        minWidth={minWidth}
        header={
          <div
            className={headerStyles.header}
            style={{ gridTemplateColumns, height: HEADER_HEIGHT }}
            role="row"
            aria-rowindex={1}
          >
            {columns.map((column) => (
              <HeaderCell
                key={column.label}
                column={column}
                inView={inView}
                sort={props.sort}
                onSort={props.onSort}
              />
            ))}
          </div>
        }
      >
        {inView.map((row, position) => {
          const index = start + position;
          return (
            <div
              key={index}
              id={index === cursor ? cursorId : undefined}
              className={[styles.row, props.rowClass?.(row, index)].join(' ')}
              style={{ gridTemplateColumns, height: ROW_HEIGHT }}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index === cursor}
              data-cursor={index === cursor}
              onClick={() => {
                move(() => ({ cursor: index }));
                onOpen(row, 'click');
              }}
            >
              {columns.map((column) => (
                <div
                  key={column.label}
                  className={styles.cell}
                  role="gridcell"
                  data-numeric={column.isNumeric}
                >
                  {column.cell(row, { index, inView })}
                </div>
              ))}
            </div>
          );
        })}
      </GridScroller>
      {props.children}
    </div>
  );
}
