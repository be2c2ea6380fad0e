import { formatCount } from '../format/numbers.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useScope } from '../state/live.ts';
import styles from './FeedbackBadge.module.css';

/** The number of reports that pass the filter. */
export function FeedbackBadge() {
  const matched = useServiceQuery('countRecords', { scope: useScope('feedback') }).result?.matched ?? 0;
  // Shown at 0 too, or the filter box would shift while the user types in it.
  return (
    <span className={styles.badge} data-empty={matched === 0}>
      {formatCount(matched)}
    </span>
  );
}
