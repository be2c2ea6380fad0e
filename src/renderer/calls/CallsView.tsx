import { Group, Panel, useDefaultLayout } from 'react-resizable-panels';
import { DetailsPanel } from '../details/DetailsPanel.tsx';
import { DurationFacet } from '../facets/DurationFacet.tsx';
import { FieldFacets } from '../facets/FieldFacets.tsx';
import { RecordGrid } from '../grid/RecordGrid.tsx';
import { Histogram } from '../histogram/Histogram.tsx';
import { FacetedLayout, PanelSeparator, REMEMBERED } from '../records/FacetedLayout.tsx';
import { setSelection, useSelection } from '../state/call-list.ts';
import { CALL_COLUMNS } from './call-columns.tsx';
import { CallDetails } from './CallDetails.tsx';
import styles from './CallsView.module.css';

// Made once, so that a new selection renders neither again.
const facets = (
  <>
    <FieldFacets kind="call" keys={['server', 'outcome', 'tool', 'origin']} />
    <DurationFacet />
  </>
);
const list = (
  <div className={styles.list}>
    <Histogram />
    <RecordGrid columns={CALL_COLUMNS} />
  </div>
);

export function CallsView() {
  const recordId = useSelection()?.cursor.id;
  const panelIds = recordId === undefined ? ['list'] : ['list', 'details'];
  const layout = useDefaultLayout({ id: 'details', panelIds, ...REMEMBERED });

  return (
    <FacetedLayout facets={facets}>
      <Group defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
        <Panel id="list" minSize={240}>
          {list}
        </Panel>
        {recordId !== undefined && (
          <>
            <PanelSeparator label="Width of the details" />
            <Panel id="details" defaultSize="31%" minSize={364}>
              <DetailsPanel id={recordId} Body={CallDetails} onClose={() => setSelection(null)} />
            </Panel>
          </>
        )}
      </Group>
    </FacetedLayout>
  );
}
