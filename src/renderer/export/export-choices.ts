import type { ExportRequest } from '@shared/contract/queries.ts';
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
  rows: Pick<ExportRequest, 'scope' | 'selection' | 'withCallsAround'>;
}

export function useWholeList(
  scope: ExportRequest['scope'],
  noun: string,
  name = 'The whole list',
): ExportChoice {
  const matched = useServiceQuery('countRecords', { scope }).result?.matched;
  const label = `${name}: ${matched === undefined ? `${noun}s` : countOf(matched, noun)}`;
  return { value: 'all', label, note: scope.filter, disabled: matched === 0, noun, rows: { scope } };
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
    },
  ];
}
