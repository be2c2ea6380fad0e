import type {
  InsightScope,
  ServerComparison,
  ToolFigures,
  ToolName,
  ToolStats,
} from '@shared/contract/insights.ts';
import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { FigureGrid, type FigureSort } from '../figures/FigureGrid.tsx';
import { showCalls, toolFilter } from '../figures/links.ts';
import page from '../figures/Page.module.css';
import { createPlaceStore, useViewport } from '../figures/use-viewport.ts';
import { utcOffsetMs } from '../format/time.ts';
import { FailedList } from '../grid/EmptyList.tsx';
import { useServiceQuery } from '../service/use-service-query.ts';
import { goTo } from '../state/navigation.ts';
import { useSetting } from '../state/service-state.ts';
import { createStore, useStore } from '../state/store.ts';
import { TOOL_COLUMNS, type ToolRow } from './tool-columns.tsx';
import styles from './ToolTable.module.css';

type ToolSort = FigureSort<keyof ToolStats>;

const sortStore = createStore<ToolSort>({ key: 'calls', descending: true });
const placeStore = createPlaceStore();

const EXTRA_KEYS: ToolSort['key'][] = ['sessions', 'p95Chars'];

const keyOf = ({ server, tool }: ToolName) => JSON.stringify([server, tool]);
const byTool = <Item extends ToolName>(items: Item[]) => new Map(items.map((item) => [keyOf(item), item]));

/** Unknown values come last in either direction. */
const inOrder =
  ({ key, descending }: ToolSort) =>
  ({ [key]: a = null }: ToolRow, { [key]: b = null }: ToolRow) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b));
    return descending ? -order : order;
  };

/** Calls without a tool's name have no page of their own. */
const open = ({ tool, filter }: ToolRow) => (tool === null ? showCalls(filter) : goTo('tools', filter));

interface ToolTableProps {
  scope: InsightScope;
  figures: ToolFigures[];
  comparisons: ServerComparison[];
  isOutdated: boolean;
}

export function ToolTable({ scope, figures, comparisons, isOutdated }: ToolTableProps) {
  const sort = useStore(sortStore);
  const viewport = useViewport(placeStore, JSON.stringify([scope.filter, sort]));
  const zone = useSetting('timeZone');
  const { result: trends } = useServiceQuery('toolTrends', {
    scope,
    utcOffsetMs: utcOffsetMs(scope.asOf.time, zone),
  });

  const { answer, error } = useServiceQuery('toolExtras', { scope });
  const extras = answer?.request.scope.filter === scope.filter ? answer.result : undefined;

  const rows = useMemo((): ToolRow[] => {
    // Rows in a passing order would take the cursor along to another tool.
    if (!extras && EXTRA_KEYS.includes(sort.key)) return [];
    const extrasOf = byTool(extras ?? []);
    const trendOf = byTool(trends ?? []);
    const comparisonOf = byTool(comparisons.flatMap(({ tools }) => tools));
    const toRow = (tool: ToolFigures): ToolRow => {
      const key = keyOf(tool);
      let filter: string | undefined;
      return {
        ...tool,
        ...extrasOf.get(key),
        // Writing a filter takes time, and only the rows in view need theirs.
        get filter() {
          return (filter ??= toolFilter(scope.filter, tool));
        },
        trend: trendOf.get(key),
        comparison: comparisonOf.get(key),
      };
    };
    return figures.map(toRow).sort(inOrder(sort));
  }, [figures, extras, sort, scope.filter, trends, comparisons]);

  // New calls may change the order, and the cursor stays with its tool.
  const rowsBefore = useRef(rows);
  const followTool = useEffectEvent((now: ToolRow[]) => {
    const chosen = rowsBefore.current[viewport.cursor ?? -1];
    rowsBefore.current = now;
    const cursor = chosen ? now.findIndex((row) => keyOf(row) === keyOf(chosen)) : -1;
    if (cursor >= 0 && cursor !== viewport.cursor) viewport.move(() => ({ cursor }));
  });
  useEffect(() => followTool(rows), [rows]);

  if (error) return <FailedList error={error} />;
  return (
    <div className={styles.table}>
      <FigureGrid
        label="Tools"
        columns={TOOL_COLUMNS}
        viewport={viewport}
        rowCount={rows.length}
        rows={rows}
        offset={0}
        isOutdated={isOutdated}
        sort={sort}
        onSort={sortStore.set}
        onOpen={open}
        rowClass={() => page.opens}
      />
    </div>
  );
}
