import type { RecordRow } from '@shared/contract/records.ts';
import { formatCount } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { Button } from '../widgets/Button.tsx';
import { showInSession } from './open-session.ts';

function useStanding({ id }: RecordRow) {
  const { answer } = useServiceQuery('callStanding', { id });
  return answer?.request.id === id ? answer.result : undefined;
}

export function SpeedRank({ record }: { record: RecordRow }) {
  const { fasterThan = 0, slowerThan = 0 } = useStanding(record)?.speed ?? {};
  const share = Math.max(fasterThan, slowerThan);
  const word = share === slowerThan ? 'slower' : 'faster';
  return share > 0 && ` · ${word} than ${Math.floor(share * 100)}% of this tool's other calls`;
}

/** Leads to the record's place in the waterfall of its session. */
export function WaterfallLink({ record }: { record: RecordRow }) {
  const { id, session } = record;
  const place = useStanding(record)?.inSession;
  if (session === null) return null;
  return (
    <div>
      <Button look="link" title="Show in the session's waterfall" onClick={() => showInSession(session, id)}>
        {place ? `Call ${formatCount(place.call)} of ${formatCount(place.of)}` : 'Show in the session'} →
      </Button>
    </div>
  );
}
