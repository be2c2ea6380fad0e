import { call } from '../service/client.ts';
import { lazily, usePaced } from '../service/pacing.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { attempt } from '../state/notices.ts';
import { closeOverlay } from '../state/overlay.ts';
import { useStatus } from '../state/service-state.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Dialog } from '../widgets/Dialog.tsx';
import { closeOpenedPaths } from './actions.ts';
import { AddButtons } from './AddButtons.tsx';
import { ClientOffers } from './ClientOffers.tsx';
import { IndexingProgress } from './IndexingProgress.tsx';
import { ProblemList } from './ProblemList.tsx';
import { SourceTable } from './SourceTable.tsx';

export function SourcesDialog() {
  const status = useStatus((whole) => whole);
  const { mode, sources, problems, warnings } = status;
  // Neither the reports nor the problems are pinned by an `asOf`, so any change of status may outdate them.
  const revision = usePaced(
    JSON.stringify(status),
    lazily('describeSources', 'listProblems'),
    JSON.stringify(sources),
  );
  const { result: reports, error } = useServiceQuery('describeSources', {}, { revision });

  const footer = (
    <>
      {mode === 'opened' ? (
        <Button onClick={closeOpenedPaths}>Show saved sources</Button>
      ) : (
        <Button onClick={() => attempt(call('restoreDefaultSources', {}))}>Restore default folders</Button>
      )}
      <AddButtons files="add" />
    </>
  );

  return (
    <Dialog title="Sources" width={920} onClose={closeOverlay} footer={footer}>
      <IndexingProgress />
      {warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {error && <Callout tone="failure">{error.message}</Callout>}
      {reports && <SourceTable reports={reports} areSaved={mode === 'saved'} />}
      <ClientOffers />
      {problems > 0 && <ProblemList count={problems} revision={revision} />}
    </Dialog>
  );
}
