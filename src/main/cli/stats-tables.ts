import type {
  ServerComparison,
  ToolComparison,
  ToolStats,
  VersionFigures,
} from '@shared/contract/insights.ts';
import { Table, type Column } from './table.ts';
import { plainLine } from './terminal.ts';

const whole = (value: number | null) => (value === null ? '-' : Math.round(value).toLocaleString('en'));
const percent = (share: number | null) => (share === null ? '-' : `${(share * 100).toFixed(1)}%`);

const STATS_COLUMNS: Column<ToolStats>[] = [
  { title: 'SERVER', text: ({ server }) => server },
  { title: 'TOOL', text: ({ tool }) => tool ?? '-' },
  { title: 'CALLS', alignRight: true, text: ({ calls }) => whole(calls) },
  { title: 'FAILED', alignRight: true, text: ({ failed }) => whole(failed) },
  { title: 'RATE', alignRight: true, text: ({ failureRate }) => percent(failureRate) },
  { title: 'P50 MS', alignRight: true, text: ({ p50Ms }) => whole(p50Ms) },
  { title: 'P95 MS', alignRight: true, text: ({ p95Ms }) => whole(p95Ms) },
  { title: 'P99 MS', alignRight: true, text: ({ p99Ms }) => whole(p99Ms) },
  { title: 'MAX MS', alignRight: true, text: ({ maxMs }) => whole(maxMs) },
  { title: 'CHARACTERS', alignRight: true, text: ({ responseChars }) => whole(responseChars) },
];

export const statsTable = (tools: ToolStats[]) => new Table(STATS_COLUMNS).add(tools);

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
  alignRight: true,
  text: ({ before, after }) => [before, after].map((figures) => (figures ? text(figures) : '-')).join(' → '),
});

const COMPARISON_COLUMNS: Column<ToolComparison>[] = [
  { title: 'TOOL', text: ({ tool }) => tool },
  sideBySide('CALLS', ({ calls }) => whole(calls)),
  sideBySide('P50 MS', ({ p50Ms }) => whole(p50Ms)),
  sideBySide('FAILED', ({ failureRate }) => percent(failureRate)),
  sideBySide('P50 CHARACTERS', ({ p50Chars }) => whole(p50Chars)),
  { title: 'CHANGE', text: describeChanges },
];

export const comparisonTable = ({ server, before, after, tools }: ServerComparison) =>
  `${plainLine(`${server} ${before} → ${after}`)}\n${new Table(COMPARISON_COLUMNS).add(tools)}`;
