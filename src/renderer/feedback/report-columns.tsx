import { fieldValue } from '../filter/filter-value.ts';
import { inWords } from '../format/words.ts';
import { columnHelper } from '../grid/record-table.ts';
import { NameLabel, SeverityLabel } from '../records/cells.tsx';
import { originColumns, timeColumn } from '../records/columns.tsx';

export const REPORT_COLUMNS = columnHelper.columns([
  timeColumn,
  columnHelper.accessor('severity', {
    id: 'severity',
    size: 76,
    meta: { label: 'Severity', filterValue: ({ severity }) => fieldValue('severity', severity) },
    cell: ({ row }) => <SeverityLabel severity={row.original.severity} />,
  }),
  columnHelper.accessor('feedbackType', {
    id: 'feedbackType',
    size: 106,
    meta: { label: 'Type', filterValue: ({ feedbackType }) => fieldValue('type', feedbackType) },
    cell: ({ row: { original } }) => (
      <NameLabel name={original.feedbackType && inWords(original.feedbackType)} />
    ),
  }),
  ...originColumns,
  columnHelper.display({
    id: 'summary',
    size: 220,
    meta: { label: 'Title' },
    cell: ({ row }) => <NameLabel name={row.original.summary} />,
  }),
]);
