import { useEffect, type AriaAttributes, type MouseEvent, type ReactNode, type Ref } from 'react';
import { FOCUS_IDS, moveFocus } from '../keys/focus.ts';
import styles from './RecordGrid.module.css';
import { HEADER_HEIGHT } from './use-virtual-list.ts';

interface GridScrollerProps extends AriaAttributes {
  ref: Ref<HTMLDivElement>;
  /** In pixels. `overhang` is how far the first row is scrolled out of view. */
  layout: { trackHeight: number; viewHeight: number; overhang: number };
  minWidth: number;
  header: ReactNode;
  /** The rows in view. */
  children: ReactNode;
}

/** Gives a cell that is cut short its whole text as a tooltip. */
function titleIfClipped({ target }: MouseEvent) {
  const cell = target instanceof Element ? target.closest<HTMLElement>('[role=gridcell]') : null;
  if (!cell) return;
  const isClipped = [cell, ...cell.querySelectorAll('*')].some((part) => part.scrollWidth > part.clientWidth);
  if (isClipped) cell.title = cell.innerText;
  else cell.removeAttribute('title');
}

/** A track as long as all rows, and a pane that sticks to the scroller and holds those in view. */
export function GridScroller({ layout, minWidth, header, children, ...attributes }: GridScrollerProps) {
  const { trackHeight, viewHeight, overhang } = layout;
  useEffect(() => {
    if (document.activeElement === document.body) moveFocus('list');
  }, []);

  return (
    <div id={FOCUS_IDS.list} className={styles.scroller} role="grid" tabIndex={0} {...attributes}>
      <div style={{ height: HEADER_HEIGHT + trackHeight, minWidth }}>
        <div className={styles.pane} style={{ height: HEADER_HEIGHT + Math.min(viewHeight, trackHeight) }}>
          {header}
          <div
            className={styles.rows}
            role="rowgroup"
            onMouseOver={titleIfClipped}
            style={{ translate: `0 ${-overhang}px` }}
          >
            {children}
          </div>
        </div>
      </div>
    </div>
  );
}
