import type { InsightScope } from '@shared/contract/insights.ts';
import type { SessionSort } from '@shared/contract/sessions.ts';
import { CircleCheck, Unlink } from 'lucide-react';
import { FigureGrid } from '../figures/FigureGrid.tsx';
import { narrow } from '../figures/links.ts';
import { NewRecords } from '../figures/NewRecords.tsx';
import page from '../figures/Page.module.css';
import { useLiveScope } from '../figures/use-live-scope.ts';
import { createPlaceStore, useViewport } from '../figures/use-viewport.ts';
import { countOf } from '../format/numbers.ts';
import { EmptyList, FailedList } from '../grid/EmptyList.tsx';
import { useServiceQuery } from '../service/use-service-query.ts';
import { goTo, useFilter } from '../state/navigation.ts';
import { createStore, patch, useStore } from '../state/store.ts';
import { Button } from '../widgets/Button.tsx';
import { Message } from '../widgets/Message.tsx';
import { sessionFilter } from './open-session.ts';
import { SESSION_COLUMNS } from './session-columns.tsx';

const optionsStore = createStore<{ sort: SessionSort; onlyStuck: boolean }>({
  sort: { key: 'start', descending: true },
  onlyStuck: false,
});
const placeStore = createPlaceStore();

function NoSessions({ scope, onlyStuck }: { scope: InsightScope; onlyStuck: boolean }) {
  const ofCalls = { ...scope, kind: 'call' } as const;
  const { result } = useServiceQuery('countRecords', { scope: ofCalls });
  if (!result) return <div />;
  if (result.matched === 0) return <EmptyList kind="call" scope={ofCalls} />;
  return onlyStuck ? (
    <Message icon={<CircleCheck />} title="No agent got stuck">
      No session has a repeated call or a run of failures, and none ends on a failure.
    </Message>
  ) : (
    <Message icon={<Unlink />} title="These calls have no session">
      A stateless HTTP server cannot tell its callers apart. The writer's identify option gives their calls a
      session.
    </Message>
  );
}

export function SessionList() {
  const options = useStore(optionsStore);
  const question = JSON.stringify([useFilter(), options]);
  const viewport = useViewport(placeStore, question);
  // New sessions would push the rows along that the user has scrolled to or chosen.
  const isHeld = viewport.top > 0 || viewport.cursor !== null;
  const scope = useLiveScope(['listSessions'], isHeld);
  const { answer, error } = useServiceQuery('listSessions', { scope, ...options, ...viewport.page });

  function content() {
    if (error) return <FailedList error={error} />;
    if (!answer) return <div />;
    const { request, result } = answer;
    if (result.total === 0) return <NoSessions scope={request.scope} onlyStuck={request.onlyStuck} />;
    const { sort, onlyStuck } = request;
    return (
      <FigureGrid
        label="Sessions"
        columns={SESSION_COLUMNS}
        viewport={viewport}
        rowCount={result.total}
        rows={result.rows}
        offset={request.offset}
        isOutdated={JSON.stringify([request.scope.filter, { sort, onlyStuck }]) !== question}
        sort={options.sort}
        onSort={(next) => patch(optionsStore, { sort: next })}
        onOpen={({ session }) => goTo('sessions', narrow(scope.filter, sessionFilter(session)))}
        rowClass={() => page.opens}
      >
        {isHeld && <NewRecords onShown={() => viewport.move(() => ({ top: 0, cursor: null }))} />}
      </FigureGrid>
    );
  }

  return (
    <div className={page.page}>
      <div className={page.bar}>
        <Button aria-pressed={!options.onlyStuck} onClick={() => patch(optionsStore, { onlyStuck: false })}>
          All sessions
        </Button>
        <Button aria-pressed={options.onlyStuck} onClick={() => patch(optionsStore, { onlyStuck: true })}>
          Only where the agent got stuck
        </Button>
        <span className={page.note}>
          {answer && countOf(answer.result.total, 'session')}
          {answer?.request.scope.filter && ' with a match. The figures cover the whole of each.'}
        </span>
      </div>
      {content()}
    </div>
  );
}
