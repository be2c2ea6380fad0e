import { ArrowDown, ArrowUp } from 'lucide-react';
import type { CSSProperties, KeyboardEvent } from 'react';
import styles from './GridHeader.module.css';
import type { RecordTable } from './record-table.ts';

const RESIZE_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };
const ARIA_SORT = { asc: 'ascending', desc: 'descending' } as const;

export function GridHeader({ table, style }: { table: RecordTable; style: CSSProperties }) {
  function resizeByKey(event: KeyboardEvent, id: string, size: number) {
    const step = RESIZE_STEPS[event.key];
    if (!event.shiftKey || step === undefined) return;
    event.preventDefault();
    table.setColumnSizing((sizes) => ({ ...sizes, [id]: size + step }));
  }

  return (
    <div className={styles.header} style={style} role="row" aria-rowindex={1}>
      {table.getHeaderGroups()[0]?.headers.map((header) => {
        const { column } = header;
        const { meta } = column.columnDef;
        const direction = column.getIsSorted();
        return (
          <div
            key={header.id}
            className={styles.column}
            role="columnheader"
            aria-sort={direction ? ARIA_SORT[direction] : undefined}
            data-numeric={meta?.isNumeric}
          >
            {column.getCanSort() ? (
              <button
                className={styles.label}
                onClick={() => column.toggleSorting()}
                onKeyDown={(event) => resizeByKey(event, column.id, column.getSize())}
              >
                {meta?.label}
                {direction === 'asc' && <ArrowUp />}
                {direction === 'desc' && <ArrowDown />}
              </button>
            ) : (
              <span className={styles.label}>{meta?.label}</span>
            )}
            <div
              className={styles.handle}
              title="Drag to resize"
              aria-hidden
              onMouseDown={header.getResizeHandler()}
              onTouchStart={header.getResizeHandler()}
              onDoubleClick={() => column.resetSize()}
            />
          </div>
        );
      })}
    </div>
  );
}
