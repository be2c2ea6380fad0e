import { DurationFacet } from '../facets/DurationFacet.tsx';
import { FieldFacets } from '../facets/FieldFacets.tsx';
import { RecordGrid } from '../grid/RecordGrid.tsx';
import { RecordsLayout } from '../records/RecordsLayout.tsx';
import { CALL_COLUMNS } from './call-columns.tsx';
import { CallDetails } from './CallDetails.tsx';

export function CallsView() {
  return (
    <RecordsLayout
      kind="call"
      facets={
        <>
          <FieldFacets kind="call" keys={['server', 'outcome', 'tool', 'origin']} />
          <DurationFacet />
        </>
      }
      list={<RecordGrid kind="call" label="Tool calls" columns={CALL_COLUMNS} />}
      Details={CallDetails}
      detailsSize="31%"
    />
  );
}
