import type { RecordRow } from '@shared/contract/records.ts';
import { plainLine } from './terminal.ts';

interface Column<Row> {
  title: string;
  /** Fixed, so that rows can be printed as they come. A longer value pushes the rest of its row along. */
  width: number;
  alignRight?: boolean;
  text: (row: Row) => string | null;
}

export function localTime(epochMs: number): string {
  const shifted = new Date(epochMs - new Date(epochMs).getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace('T', ' ').slice(0, -1);
}

const RECORD_COLUMNS: Column<RecordRow>[] = [
  { title: 'TIME', width: 23, text: ({ time }) => localTime(time) },
  { title: 'OUTCOME', width: 10, text: ({ outcome }) => outcome ?? 'feedback' },
  { title: 'SERVER', width: 14, text: ({ server }) => server },
  { title: 'TOOL', width: 20, text: ({ tool }) => tool },
  {
    title: 'DURATION',
    width: 9,
    alignRight: true,
    text: ({ durationMs }) => (durationMs === null ? null : `${Math.round(durationMs)} ms`),
  },
  { title: 'SUMMARY', width: 0, text: ({ summary }) => summary },
];

function toLine<Row>(columns: Column<Row>[], textOf: (column: Column<Row>) => string): string {
  const cells = columns.map((column) =>
    textOf(column)[column.alignRight ? 'padStart' : 'padEnd'](column.width),
  );
  const line = cells.join('  ');
  const width = process.stdout.isTTY ? process.stdout.columns : 0;
  return `${width > 0 && line.length > width ? `${line.slice(0, width - 1)}…` : line}\n`;
}

export const tableOf = <Row>(columns: Column<Row>[]) => ({
  header: () => toLine(columns, ({ title }) => title),
  row: (row: Row) => toLine(columns, ({ text }) => plainLine(text(row) ?? '-')),
});

export const { header: tableHeader, row: tableRow } = tableOf(RECORD_COLUMNS);
