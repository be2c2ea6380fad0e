import { FieldFacets } from '../facets/FieldFacets.tsx';
import { RecordGrid } from '../grid/RecordGrid.tsx';
import { RecordsLayout } from '../records/RecordsLayout.tsx';
import { REPORT_COLUMNS } from './report-columns.tsx';
import { ReportDetails } from './ReportDetails.tsx';

export function FeedbackView() {
  return (
    <RecordsLayout
      kind="feedback"
      facets={<FieldFacets kind="feedback" keys={['server', 'severity', 'type', 'tool']} />}
      list={<RecordGrid kind="feedback" label="Reports" columns={REPORT_COLUMNS} />}
      Details={ReportDetails}
      detailsSize="33%"
    />
  );
}
