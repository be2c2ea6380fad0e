import { fieldTerm } from '@shared/filter/edit.ts';
import { CircleCheck, Radio } from 'lucide-react';
import { useState } from 'react';
import { lazily, usePaced } from '../service/pacing.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { closeOpenedPaths } from '../sources/actions.ts';
import { NEWEST_FIRST } from '../state/call-list.ts';
import { setFilter, showView } from '../state/navigation.ts';
import { closeOverlay } from '../state/overlay.ts';
import { useStatus } from '../state/service-state.ts';
import { Button } from '../widgets/Button.tsx';
import styles from './AddServerDialog.module.css';

function showCallsOf(server: string) {
  showView('calls');
  setFilter(fieldTerm('server', server));
  closeOverlay();
}

/** The newest call that was made since this was first shown. */
function useCallSinceShown() {
  const [time] = useState(() => Date.now());
  const sequence = usePaced(
    useStatus((status) => status.sequence),
    lazily('listRecords'),
  );
  const filter = `since:${new Date(time).toISOString()}`;
  return useServiceQuery('listRecords', {
    scope: { filter, kind: 'call', asOf: { sequence, time } },
    sort: NEWEST_FIRST,
    offset: 0,
    limit: 1,
  }).result?.[0];
}

/** Waits for the proof that the set-up works. */
export function FirstCall() {
  const showsSavedSources = useStatus(({ mode }) => mode === 'saved');
  const call = useCallSinceShown();

  if (call) {
    return (
      <div className={styles.wait} role="status" data-arrived>
        <CircleCheck />
        <p>
          <strong>{call.server}</strong> logged a call of <code>{call.tool}</code>.
        </p>
        <Button look="primary" onClick={() => showCallsOf(call.server)}>
          Show its calls
        </Button>
      </div>
    );
  }
  return (
    <div className={styles.wait} role="status">
      <Radio />
      {showsSavedSources ? (
        <p>Waiting for the first call. Restart your client, and let it use a tool of the server.</p>
      ) : (
        <>
          <p>A new server logs to the saved sources, which are not on show.</p>
          <Button onClick={closeOpenedPaths}>Show saved sources</Button>
        </>
      )}
    </div>
  );
}
