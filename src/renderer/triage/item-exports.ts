import type { ItemKind } from '@shared/contract/triage.ts';
import { useState } from 'react';
import { useOfferedCount, useWholeList, type ExportChoices } from '../export/export-choices.ts';
import { countOf } from '../format/numbers.ts';
import { OCCURRENCE_NOUNS, RECORD_KINDS } from './inbox-state.ts';
import { tabTerm, withoutItemTerms } from './tabs.ts';
import { useInbox } from './use-inbox.ts';

function useItemExports(kind: ItemKind): ExportChoices {
  const [{ scope, tab, targets, checked }] = useState(useInbox(kind));
  const narrowed = (term: string, filter: string) => ({
    ...scope,
    kind: RECORD_KINDS[kind],
    filter: `${term} ${filter}`.trim(),
  });
  const rows = {
    scope: narrowed(`item:${targets.join(',')}`, withoutItemTerms(scope.filter)),
    withCallsAround: true,
  };
  const offered = useOfferedCount(rows, targets.length > 0);
  return [
    useWholeList(narrowed(tabTerm(tab), scope.filter), OCCURRENCE_NOUNS[kind]),
    {
      value: 'items',
      label: checked.length > 0 ? countOf(checked.length, 'ticked item') : 'This item',
      note: `With the calls just before and after each ${OCCURRENCE_NOUNS[kind]}.`,
      disabled: targets.length === 0,
      isPreferred: checked.length > 0,
      noun: 'record',
      rows,
      offered,
    },
  ];
}

export const useFeedbackExports = () => useItemExports('feedback');
export const useErrorExports = () => useItemExports('error');
