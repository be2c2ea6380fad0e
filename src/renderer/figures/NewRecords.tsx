import { LIST_KEYS, isInListReach } from '../grid/list-keys.ts';
import { LiveTail } from '../grid/LiveTail.tsx';
import { useKeys } from '../keys/use-keys.ts';
import { advance, useScope } from '../state/live.ts';

/** Offers the records that arrive while a grid holds still. */
export function NewRecords({ onShown }: { onShown: () => void }) {
  const { filter, asOf } = useScope('call');
  function showNew() {
    advance();
    onShown();
  }
  useKeys({ showNew: LIST_KEYS.showNew }, { showNew }, isInListReach);
  return <LiveTail scope={{ filter, asOf }} isReading onShowNew={showNew} />;
}
