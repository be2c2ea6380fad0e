import { useEffect, type AriaAttributes, type ReactNode, type Ref } from 'react';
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
          <div className={styles.rows} role="rowgroup" style={{ translate: `0 ${-overhang}px` }}>
            {children}
          </div>
        </div>
      </div>
    </div>
  );
}
