import type { ItemKind } from '@shared/contract/triage.ts';
import { formatCount } from '../format/numbers.ts';
import { useSidePaced } from '../service/side-rounds.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useStatus } from '../state/service-state.ts';
import styles from './InboxBadge.module.css';

/** The number of new and regressed items, whatever the filter hides and however long the list is held. */
function InboxBadge({ kind }: { kind: ItemKind }) {
  const sequence = useSidePaced(useStatus((status) => status.sequence));
  const scope = { filter: '', asOf: { sequence, time: 0 } };
  const count = useServiceQuery('countItems', { kind, scope }).result?.inbox ?? 0;
  // Shown at 0 too, or the filter box would shift while the user types in it.
  return (
    <span className={styles.badge} data-empty={count === 0}>
      {formatCount(count)}
    </span>
  );
}

export const FeedbackBadge = () => <InboxBadge kind="feedback" />;
export const ErrorsBadge = () => <InboxBadge kind="error" />;
