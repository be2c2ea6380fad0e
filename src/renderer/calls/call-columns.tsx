import { isFailure } from '@shared/contract/records.ts';
import { writeDuration } from '@shared/filter/edit.ts';
import { errorValue, fieldValue } from '../filter/filter-value.ts';
import { columnHelper } from '../grid/record-table.ts';
import { CallSummary, DurationBar, OutcomeLabel, SizeLabel } from '../records/cells.tsx';
import { originColumns, timeColumn } from '../records/columns.tsx';

const atLeast = (key: string, amount: number | null, write: (amount: number) => string) =>
  amount === null || amount < 0 ? undefined : { term: `${key}>=${write(amount)}`, text: String(amount) };

export const CALL_COLUMNS = columnHelper.columns([
  timeColumn,
  columnHelper.accessor('outcome', {
    id: 'outcome',
    size: 88,
    meta: { label: 'Outcome', filterValue: ({ outcome }) => fieldValue('outcome', outcome) },
    cell: ({ row }) => <OutcomeLabel outcome={row.original.outcome} />,
  }),
  ...originColumns,
  columnHelper.accessor('durationMs', {
    id: 'durationMs',
    size: 104,
    sortDescFirst: true,
    meta: {
      label: 'Duration',
      minListWidth: 654,
      isNumeric: true,
      filterValue: ({ durationMs }) => atLeast('duration', durationMs, writeDuration),
    },
    cell: ({ row }) => <DurationBar ms={row.original.durationMs} />,
  }),
  columnHelper.accessor('size', {
    id: 'size',
    size: 56,
    sortDescFirst: true,
    meta: {
      label: 'Size',
      minListWidth: 830,
      isNumeric: true,
      filterValue: ({ size }) => atLeast('size', size, String),
    },
    cell: ({ row }) => <SizeLabel size={row.original.size} />,
  }),
  columnHelper.display({
    id: 'summary',
    size: 150,
    meta: {
      label: 'Arguments or error',
      minListWidth: 550,
      filterValue: ({ outcome, summary }) => (isFailure(outcome) ? errorValue(summary) : undefined),
    },
    cell: ({ row }) => <CallSummary row={row.original} />,
  }),
]);
