import type { SessionOutline } from '@shared/contract/sessions.ts';
import { isAboutField, replaceTerms } from '@shared/filter/edit.ts';
import { ChevronLeft, SearchX } from 'lucide-react';
import { Fragment, useEffect, useState } from 'react';
import { Figure } from '../figures/Figure.tsx';
import { FigureGrid } from '../figures/FigureGrid.tsx';
import { MinuteLabel } from '../figures/MinuteLabel.tsx';
import { NewRecords } from '../figures/NewRecords.tsx';
import page from '../figures/Page.module.css';
import { useLiveScope } from '../figures/use-live-scope.ts';
import { createPlaceStore, useViewport } from '../figures/use-viewport.ts';
import { WithDetails } from '../figures/WithDetails.tsx';
import { countOf, formatDuration } from '../format/numbers.ts';
import { FailedList } from '../grid/EmptyList.tsx';
import { ROW_HEIGHT } from '../grid/scroll-geometry.ts';
import { moveFocus } from '../keys/focus.ts';
import { Tag } from '../records/cells.tsx';
import { useServiceQuery } from '../service/use-service-query.ts';
import { goTo } from '../state/navigation.ts';
import { useStore } from '../state/store.ts';
import { Button } from '../widgets/Button.tsx';
import { Message } from '../widgets/Message.tsx';
import { wantedRecordStore } from './open-session.ts';
import { SESSION_COUNTS } from './session-columns.tsx';
import { StepDetails } from './StepDetails.tsx';
import { describeCost, STUCK_LOOKS } from './stuck.ts';
import { stepClass, waterfallColumns } from './waterfall-columns.tsx';
import styles from './Waterfall.module.css';

const placeStore = createPlaceStore();

/** How many rows stay above a row that the waterfall jumps to. */
const ROWS_OF_CONTEXT = 4;

const selecting = (row: number) => () => ({
  cursor: row,
  top: Math.max(0, row - ROWS_OF_CONTEXT) * ROW_HEIGHT,
});

function Facts({ outline }: { outline: SessionOutline }) {
  const { servers, versions, clients, users, start, lengthMs } = outline;
  const names = [[servers.join(', '), versions.join(', ')].join(' ').trim(), ...clients, ...users];
  return (
    <>
      <span className={page.note}>
        {names.join(' · ')} · <MinuteLabel time={start} /> · {formatDuration(lengthMs)}
      </span>
      {SESSION_COUNTS.map(({ key, noun, follow }, index) => (
        <Fragment key={key}>
          {index > 0 && '·'}
          <span>
            <Figure
              title={`Show the ${noun}s`}
              tone={key === 'failed' && 'failure'}
              onFollow={follow(outline)}
            >
              {countOf(outline[key], noun)}
            </Figure>
          </span>
        </Fragment>
      ))}
    </>
  );
}

function Stretches({ outline, onPick }: { outline: SessionOutline; onPick: (row: number) => void }) {
  if (outline.stretches.length === 0) return null;
  return (
    <ul className={styles.stretches} aria-label="Where the agent got stuck">
      {outline.stretches.map((stretch) => (
        <li key={`${stretch.kind} ${stretch.firstRow}`}>
          <button onClick={() => onPick(stretch.firstRow)}>
            <Tag tone={STUCK_LOOKS[stretch.kind].tone}>{STUCK_LOOKS[stretch.kind].label}</Tag>
            <code>{stretch.tool}</code>
            <span>{describeCost(stretch)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** One session as a waterfall. The filter's other terms hide nothing here, and only dim what they do not match. */
export function SessionPage({ session }: { session: string }) {
  const viewport = useViewport(placeStore, session);
  const { cursor, move } = viewport;
  // A long call is logged late, and its row would push another under the cursor.
  const scope = useLiveScope(['sessionOutline', 'sessionSteps'], cursor !== null);
  const { result: outline, ...outlining } = useServiceQuery('sessionOutline', { scope, session });
  const { limit } = viewport.page;
  // After a jump to one of the last rows, the view reaches further back than was asked for.
  const offset = Math.max(0, Math.min(viewport.page.offset, (outline?.rows ?? Infinity) - limit));
  const { answer: steps, ...stepping } = useServiceQuery('sessionSteps', { scope, session, offset, limit });
  const error = outlining.error ?? stepping.error;

  const wantedId = useStore(wantedRecordStore);
  const { answer: located } = useServiceQuery(
    'locateStep',
    { scope, session, id: wantedId ?? '' },
    { enabled: wantedId !== null },
  );
  useEffect(() => {
    if (located?.request.id !== wantedId) return;
    if (located.result !== null) move(selecting(located.result));
    wantedRecordStore.set(null);
  }, [located, wantedId, move]);

  // The details stay while the cursor's row is scrolled out of the loaded page, or is a gap.
  const atCursor = cursor === null ? undefined : steps?.result[cursor - steps.request.offset]?.record?.id;
  const [recordId, setRecordId] = useState(atCursor);
  if (atCursor !== recordId && (atCursor !== undefined || cursor === null)) setRecordId(atCursor);

  function content() {
    if (error) return <FailedList error={error} />;
    if (outline === null) {
      return (
        <Message icon={<SearchX />} title="No such session">
          No record in these logs belongs to it.
        </Message>
      );
    }
    if (!outline || !steps) return <div />;
    return (
      <WithDetails id={recordId} Body={StepDetails} onClose={() => move(() => ({ cursor: null }))}>
        <div className={page.page}>
          <Stretches outline={outline} onPick={(row) => move(selecting(row))} />
          <FigureGrid
            label="Waterfall"
            columns={waterfallColumns(outline.stretches)}
            viewport={viewport}
            rowCount={outline.rows}
            rows={steps.result}
            offset={steps.request.offset}
            isOutdated={false}
            onOpen={(_, by) => by === 'key' && moveFocus('details')}
            rowClass={(step, index) => stepClass(step, index, outline.stretches)}
          >
            {cursor !== null && (
              <NewRecords onShown={() => move(() => ({ cursor: null, top: outline.rows * ROW_HEIGHT }))} />
            )}
          </FigureGrid>
        </div>
      </WithDetails>
    );
  }

  return (
    <div className={page.page}>
      <div className={page.bar}>
        <Button onClick={() => goTo('sessions', replaceTerms(scope.filter, isAboutField('session'), []))}>
          <ChevronLeft />
          All sessions
        </Button>
        <h2 className={styles.name} title={session}>
          <code>{session}</code>
        </h2>
        {outline && <Facts outline={outline} />}
      </div>
      {content()}
    </div>
  );
}
