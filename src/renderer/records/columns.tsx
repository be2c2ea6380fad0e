// The columns that calls and reports have in common. A column's id is the service's key for sorting by it.
import type { FieldKey } from '@shared/filter/terms.ts';
import { fieldValue } from '../filter/filter-value.ts';
import { columnHelper } from '../grid/record-table.ts';
import { NameLabel, TimeLabel } from './cells.tsx';

export const timeColumn = columnHelper.accessor('time', {
  id: 'time',
  size: 160,
  sortDescFirst: true,
  meta: { label: 'Time' },
  cell: ({ row }) => <TimeLabel time={row.original.time} />,
});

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

export const originColumns = [
  nameColumn('server', 'Server', 120, { minListWidth: 774 }),
  nameColumn('version', 'Version', 72, { isHiddenAtFirst: true }),
  nameColumn('tool', 'Tool', 152, { isCode: true }),
  nameColumn('session', 'Session', 96, { isCode: true, isHiddenAtFirst: true }),
  nameColumn('client', 'Client', 104, { isHiddenAtFirst: true }),
  nameColumn('user', 'User', 96, { isHiddenAtFirst: true }),
];
