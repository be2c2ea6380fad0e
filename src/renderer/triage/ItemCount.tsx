import type { ItemKind } from '@shared/contract/triage.ts';
import { countOf } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { OCCURRENCE_NOUNS } from './inbox-state.ts';
import { useItemScope } from './use-inbox.ts';

/** What the filter matches in all tabs, for the status bar. */
function ItemCount({ kind }: { kind: ItemKind }) {
  const { result } = useServiceQuery('countItems', useItemScope(kind));
  if (!result) return <span>Counting…</span>;
  const items = Object.values(result.byStatus).reduce((sum, count) => sum + count);
  return (
    <span>
      {countOf(items, 'item')} from {countOf(result.records, OCCURRENCE_NOUNS[kind])}
    </span>
  );
}

export const FeedbackCount = () => <ItemCount kind="feedback" />;
export const ErrorsCount = () => <ItemCount kind="error" />;
