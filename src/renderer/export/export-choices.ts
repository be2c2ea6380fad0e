import type { ExportRows } from '@shared/contract/queries.ts';
import { useState } from 'react';
import { countOf } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useSelection } from '../state/call-list.ts';
import { useScope } from '../state/live.ts';
import { countSelected, toExportSelection } from '../state/selection.ts';

/** Rows that a view offers for export, pinned to the moment that the dialog opened. */
export interface ExportChoice {
  value: string;
  label: string;
  note?: string;
  disabled?: boolean;
  /** Chosen when the dialog opens, in place of the first. */
  isPreferred?: boolean;
  /** What the exported records are called. */
  noun: string;
  rows: ExportRows;
  /** How many records they were at that moment, once that is known. */
  offered: number | undefined;
}

/** Asked only once, so that the export can tell if records have gone while the dialog was open. */
export function useOfferedCount(rows: ExportRows, enabled = true): number | undefined {
  const [count, setCount] = useState<number>();
  const { result } = useServiceQuery('countExport', rows, { enabled: enabled && count === undefined });
  if (count === undefined && result !== undefined) setCount(result);
  return count;
}

export function useWholeList(
  scope: ExportRows['scope'],
  noun: string,
  name = 'The whole list',
): ExportChoice {
  const offered = useOfferedCount({ scope });
  const label = `${name}: ${offered === undefined ? `${noun}s` : countOf(offered, noun)}`;
  return { value: 'all', label, note: scope.filter, disabled: offered === 0, noun, rows: { scope }, offered };
}

export type ExportChoices = [ExportChoice, ...ExportChoice[]];

export function useToolExports(): ExportChoices {
  const [scope] = useState(useScope('call'));
  return [useWholeList(scope, 'call', 'All that the filter matches')];
}

/** A session's reports go with its calls. */
export function useSessionExports(): ExportChoices {
  const [{ filter, asOf }] = useState(useScope('call'));
  return [useWholeList({ filter, asOf }, 'record', 'All that the filter matches, stuck or not')];
}

export function useCallExports(): ExportChoices {
  const [{ scope, selection }] = useState({ scope: useScope('call'), selection: useSelection() });
  const noun = 'call';
  const selected = selection ? countSelected(selection) : 0;
  return [
    useWholeList(scope, noun),
    {
      value: 'selected',
      label: `The selection: ${countOf(selected, noun)}`,
      disabled: selected === 0,
      // One selected row is merely the one that is being read.
      isPreferred: selected > 1,
      noun,
      rows: selection
        ? { scope: selection.listing.scope, selection: toExportSelection(selection) }
        : { scope },
      offered: selected,
    },
  ];
}
