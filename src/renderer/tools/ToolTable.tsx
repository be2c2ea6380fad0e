import type { InsightScope, ServerComparison, ToolName, ToolStats } from '@shared/contract/insights.ts';
import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { FigureGrid, type FigureSort } from '../figures/FigureGrid.tsx';
import { showCalls, toolFilter } from '../figures/links.ts';
import page from '../figures/Page.module.css';
import { createPlaceStore, useViewport } from '../figures/use-viewport.ts';
import { utcOffsetMs } from '../format/time.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { goTo } from '../state/navigation.ts';
import { useSetting } from '../state/service-state.ts';
import { createStore, useStore } from '../state/store.ts';
import { TOOL_COLUMNS, type ToolRow } from './tool-columns.tsx';
import styles from './ToolTable.module.css';

type ToolSort = FigureSort<keyof ToolStats>;

const sortStore = createStore<ToolSort>({ key: 'calls', descending: true });
const placeStore = createPlaceStore();

const keyOf = ({ server, tool }: ToolName) => JSON.stringify([server, tool]);
const byTool = <Item extends ToolName>(items: Item[]) => new Map(items.map((item) => [keyOf(item), item]));

/** Unknown values come last in either direction. */
const inOrder =
  ({ key, descending }: ToolSort) =>
  ({ [key]: a }: ToolStats, { [key]: b }: ToolStats) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b));
    return descending ? -order : order;
  };

/** Calls without a tool's name have no page of their own. */
const open = ({ tool, filter }: ToolRow) => (tool === null ? showCalls(filter) : goTo('tools', filter));

interface ToolTableProps {
  scope: InsightScope;
  stats: ToolStats[];
  comparisons: ServerComparison[];
  isOutdated: boolean;
}

export function ToolTable({ scope, stats, comparisons, isOutdated }: ToolTableProps) {
  const sort = useStore(sortStore);
  const viewport = useViewport(placeStore, JSON.stringify([scope.filter, sort]));
  const zone = useSetting('timeZone');
  const { result: trends } = useServiceQuery('toolTrends', {
    scope,
    utcOffsetMs: utcOffsetMs(scope.asOf.time, zone),
  });

  const rows = useMemo((): ToolRow[] => {
    const trendOf = byTool(trends ?? []);
    const comparisonOf = byTool(comparisons.flatMap(({ tools }) => tools));
    return stats.toSorted(inOrder(sort)).map((tool) => ({
      ...tool,
      filter: toolFilter(scope.filter, tool),
      trend: trendOf.get(keyOf(tool)),
      comparison: comparisonOf.get(keyOf(tool)),
    }));
  }, [stats, sort, scope.filter, trends, comparisons]);

  // New calls may change the order, and the cursor stays with its tool.
  const rowsBefore = useRef(rows);
  const followTool = useEffectEvent((now: ToolRow[]) => {
    const chosen = rowsBefore.current[viewport.cursor ?? -1];
    rowsBefore.current = now;
    const cursor = chosen ? now.findIndex((row) => keyOf(row) === keyOf(chosen)) : -1;
    if (cursor >= 0 && cursor !== viewport.cursor) viewport.move(() => ({ cursor }));
  });
  useEffect(() => followTool(rows), [rows]);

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
