import { isFailure } from '@shared/contract/records.ts';
import { writeDuration } from '@shared/filter/edit.ts';
import type { FieldKey } from '@shared/filter/terms.ts';
import { errorValue, fieldValue } from '../filter/filter-value.ts';
import { columnHelper } from '../grid/record-table.ts';
import {
  CallSummary,
  DurationBar,
  NameLabel,
  OutcomeLabel,
  SizeLabel,
  TimeLabel,
} from '../records/cells.tsx';

const atLeast = (key: string, amount: number | null, write: (amount: number) => string) =>
  amount === null || amount < 0 ? undefined : { term: `${key}>=${write(amount)}`, text: String(amount) };

type NameKey = FieldKey & ('server' | 'version' | 'tool' | 'session' | 'client' | 'user');

const nameColumn = (
  key: NameKey,
  label: string,
  size: number,
  { isCode = false, isHiddenAtFirst = false, minListWidth = 0 },
) =>
  columnHelper.accessor(key, {
    id: key,
    size,
    meta: { label, isHiddenAtFirst, minListWidth, filterValue: (row) => fieldValue(key, row[key]) },
    cell: ({ row }) => <NameLabel name={row.original[key]} isCode={isCode} />,
  });

/** A column's id is the service's key for sorting by it. */
export const CALL_COLUMNS = columnHelper.columns([
  columnHelper.accessor('time', {
    id: 'time',
    size: 160,
    sortDescFirst: true,
    meta: { label: 'Time' },
    cell: ({ row }) => <TimeLabel time={row.original.time} />,
  }),
  columnHelper.accessor('outcome', {
    id: 'outcome',
    size: 88,
    meta: { label: 'Outcome', filterValue: ({ outcome }) => fieldValue('outcome', outcome) },
    cell: ({ row }) => <OutcomeLabel outcome={row.original.outcome} />,
  }),
  nameColumn('server', 'Server', 120, { minListWidth: 774 }),
  nameColumn('version', 'Version', 72, { isHiddenAtFirst: true }),
  nameColumn('tool', 'Tool', 152, { isCode: true }),
  nameColumn('session', 'Session', 96, { isCode: true, isHiddenAtFirst: true }),
  nameColumn('client', 'Client', 104, { isHiddenAtFirst: true }),
  nameColumn('user', 'User', 96, { isHiddenAtFirst: true }),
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
