import type { RecordKind } from '@shared/contract/records.ts';
import type { ReactNode } from 'react';
import { Group, Panel, useDefaultLayout } from 'react-resizable-panels';
import { DetailsPanel, type DetailsBody } from '../details/DetailsPanel.tsx';
import { Histogram } from '../histogram/Histogram.tsx';
import { setSelection, useSelection } from '../state/lists.ts';
import { FacetedLayout, PanelSeparator, REMEMBERED } from './FacetedLayout.tsx';
import styles from './RecordsLayout.module.css';

interface RecordsLayoutProps {
  kind: RecordKind;
  facets: ReactNode;
  list: ReactNode;
  Details: DetailsBody;
  /** The width of the details until the user drags them, as a share of the space beside the facets. */
  detailsSize: `${number}%`;
}

/** Facets, a list under its histogram, and the details of the selected record. */
export function RecordsLayout({ kind, facets, list, Details, detailsSize }: RecordsLayoutProps) {
  const recordId = useSelection(kind)?.cursor.id;
  const panelIds = recordId === undefined ? ['list'] : ['list', 'details'];
  const inner = useDefaultLayout({ id: `details.${kind}`, panelIds, ...REMEMBERED });

  return (
    <FacetedLayout facets={facets}>
      <Group defaultLayout={inner.defaultLayout} onLayoutChanged={inner.onLayoutChanged}>
        <Panel id="list" minSize={240}>
          <div className={styles.list}>
            <Histogram kind={kind} />
            {list}
          </div>
        </Panel>
        {recordId !== undefined && (
          <>
            <PanelSeparator label="Width of the details" />
            <Panel id="details" defaultSize={detailsSize} minSize={364}>
              <DetailsPanel id={recordId} Body={Details} onClose={() => setSelection(kind, null)} />
            </Panel>
          </>
        )}
      </Group>
    </FacetedLayout>
  );
}
