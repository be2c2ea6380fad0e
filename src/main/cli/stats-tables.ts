import type {
  ServerComparison,
  ToolComparison,
  ToolStats,
  VersionFigures,
} from '@shared/contract/insights.ts';
import { tableOf } from './table.ts';
import { plainLine } from './terminal.ts';

interface Column<Row> {
  title: string;
  isText?: boolean;
  text: (row: Row) => string;
}

/** All rows are at hand, so each column is as wide as it needs to be. */
function table<Row>(columns: Column<Row>[], rows: Row[]): string {
  const fitted = tableOf(
    columns.map(({ title, isText, text }) => ({
      title,
      text,
      alignRight: !isText,
      width: rows.reduce((width, row) => Math.max(width, plainLine(text(row)).length), title.length),
    })),
  );
  return [fitted.header(), ...rows.map(fitted.row)].map((line) => `${line.trimEnd()}\n`).join('');
}

const whole = (value: number | null) => (value === null ? '-' : Math.round(value).toLocaleString('en'));
const percent = (share: number | null) => (share === null ? '-' : `${(share * 100).toFixed(1)}%`);

const STATS_COLUMNS: Column<ToolStats>[] = [
  { title: 'SERVER', isText: true, text: ({ server }) => server },
  { title: 'TOOL', isText: true, text: ({ tool }) => tool ?? '-' },
  { title: 'CALLS', text: ({ calls }) => whole(calls) },
  { title: 'FAILED', text: ({ failed }) => whole(failed) },
  { title: 'RATE', text: ({ failureRate }) => percent(failureRate) },
  { title: 'P50 MS', text: ({ p50Ms }) => whole(p50Ms) },
  { title: 'P95 MS', text: ({ p95Ms }) => whole(p95Ms) },
  { title: 'P99 MS', text: ({ p99Ms }) => whole(p99Ms) },
  { title: 'MAX MS', text: ({ maxMs }) => whole(maxMs) },
  { title: 'CHARACTERS', text: ({ responseChars }) => whole(responseChars) },
];

export const statsTable = (tools: ToolStats[]) => table(STATS_COLUMNS, tools);

function describeChanges({ before, after, changes, verdicts }: ToolComparison): string {
  if (!before) return 'new tool';
  if (!after) return 'no longer called';
  if (changes.length > 0) return changes.join(', ').replaceAll('_', ' ');
  const open = Object.entries(verdicts).flatMap(([measure, verdict]) =>
    verdict === 'steady' ? [] : measure,
  );
  if (open.length === 0) return 'no change';
  return open.length === Object.keys(verdicts).length
    ? 'too few calls'
    : `too few calls for ${open.join(', ')}`;
}

const sideBySide = (title: string, text: (figures: VersionFigures) => string): Column<ToolComparison> => ({
  title,
  text: ({ before, after }) => [before, after].map((figures) => (figures ? text(figures) : '-')).join(' → '),
});

const COMPARISON_COLUMNS: Column<ToolComparison>[] = [
  { title: 'TOOL', isText: true, text: ({ tool }) => tool },
  sideBySide('CALLS', ({ calls }) => whole(calls)),
  sideBySide('P50 MS', ({ p50Ms }) => whole(p50Ms)),
  sideBySide('FAILED', ({ failureRate }) => percent(failureRate)),
  sideBySide('P50 CHARACTERS', ({ p50Chars }) => whole(p50Chars)),
  { title: 'CHANGE', isText: true, text: describeChanges },
];

export const comparisonTable = ({ server, before, after, tools }: ServerComparison) =>
  `${plainLine(`${server} ${before} → ${after}`)}\n${table(COMPARISON_COLUMNS, tools)}`;
