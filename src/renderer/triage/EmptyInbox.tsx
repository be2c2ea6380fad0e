import { CheckCheck, Inbox as InboxIcon, TriangleAlert } from 'lucide-react';
import { EmptyList } from '../grid/EmptyList.tsx';
import { retryFailedQueries, useServiceQuery } from '../service/use-service-query.ts';
import { setFilter } from '../state/navigation.ts';
import { Button } from '../widgets/Button.tsx';
import { Message } from '../widgets/Message.tsx';
import { OCCURRENCE_NOUNS, RECORD_KINDS } from './inbox-state.ts';
import { TABS } from './tabs.ts';
import type { Inbox } from './use-inbox.ts';

/** Says why there is no item to show. */
export function EmptyInbox({ inbox: { kind, tab, counts, scope, error, isLoaded } }: { inbox: Inbox }) {
  const recordScope = { ...scope, kind: RECORD_KINDS[kind] };
  const records = useServiceQuery('countRecords', { scope: { ...recordScope, filter: '' } }).result?.total;
  const noun = OCCURRENCE_NOUNS[kind];

  if (error) {
    return (
      <Message
        icon={<TriangleAlert />}
        title="The items could not be listed"
        actions={<Button onClick={retryFailedQueries}>Try again</Button>}
      >
        {error.message}
      </Message>
    );
  }
  if (!isLoaded || !counts || records === undefined) return null;
  if (records === 0) return <EmptyList kind={recordScope.kind} scope={recordScope} />;
  if (scope.filter !== '') {
    return (
      <Message
        icon={<InboxIcon />}
        title="No items match"
        actions={<Button onClick={() => setFilter('')}>Clear the filter</Button>}
      >
        <code>{scope.filter}</code>
        {tab && counts.records > 0 && 'Another tab has items that do.'}
      </Message>
    );
  }
  if (tab === null || tab === 'inbox') {
    return (
      <Message icon={<CheckCheck />} title={counts.records > 0 ? 'The inbox is clear' : `No ${noun}s`}>
        A new kind of {noun} appears here by itself, and so does a resolved one that comes back.
      </Message>
    );
  }
  return (
    <Message icon={<InboxIcon />} title={`Nothing is ${TABS[tab].label.toLowerCase()}`}>
      Items move here from the inbox as you decide on them.
    </Message>
  );
}
