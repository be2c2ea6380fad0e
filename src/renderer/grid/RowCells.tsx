import { FlexRender } from '@tanstack/react-table';
import { memo } from 'react';
import { valueAttributes } from '../filter/filter-value.ts';
import type { RecordCell } from './record-table.ts';
import styles from './RecordGrid.module.css';

/** The grid renders several times for each answer, and its cells are most of that work. */
export const RowCells = memo(function RowCells({ cells }: { cells: RecordCell[] }) {
  return cells.map((cell) => {
    const { id, columnDef } = cell.column;
    return (
      <div
        key={id}
        className={styles.cell}
        role="gridcell"
        data-numeric={columnDef.meta?.isNumeric}
        {...valueAttributes(columnDef.meta?.filterValue?.(cell.row.original))}
      >
        <FlexRender cell={cell} />
      </div>
    );
  });
});
