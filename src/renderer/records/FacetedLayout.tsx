import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import styles from './FacetedLayout.module.css';

export const REMEMBERED = { storage: localStorage, onlySaveAfterUserInteractions: true };

export function PanelSeparator({ label }: { label: string }) {
  return <Separator className={styles.separator} aria-label={label} />;
}

/** A view with its facets beside it. They have the same width in every view. */
export function FacetedLayout({ facets, children }: { facets: ReactNode; children: ReactNode }) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: 'facets', ...REMEMBERED });
  return (
    <Group defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel
        id="facets"
        defaultSize={200}
        minSize={150}
        maxSize={420}
        collapsible
        groupResizeBehavior="preserve-pixel-size"
      >
        <aside className={styles.facets} aria-label="Facets">
          {facets}
        </aside>
      </Panel>
      <PanelSeparator label="Width of the facets" />
      <Panel id="records">{children}</Panel>
    </Group>
  );
}
