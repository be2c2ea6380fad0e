import type { Scope } from '@shared/contract/queries.ts';
import { ArrowUp } from 'lucide-react';
import { formatCount } from '../format/numbers.ts';
import { useNextRound, usePaced, type Pace } from '../service/pacing.ts';
import { useIsBehind } from '../service/use-live-rounds.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { advance, useIsPaused } from '../state/live.ts';
import { useStatus } from '../state/service-state.ts';
import styles from './LiveTail.module.css';

const LIST_PACE: Pace = { calls: ['listRecords', 'countRecords'], restFactor: 2, minRestMs: 40 };
const NEWER_PACE: Pace = { calls: ['countNewer'], restFactor: 4, minRestMs: 150 };

interface LiveTailProps {
  scope: Scope;
  /** The user has scrolled or selected, so new rows must move nothing. */
  isReading: boolean;
  onShowNew: () => void;
}

/** Lets new records into the list, or offers them with a button while the list has to hold still. */
export function LiveTail({ scope, isReading, onShowNew }: LiveTailProps) {
  const isHeld = useIsPaused() || isReading;
  const sequence = useStatus((status) => status.sequence);
  const hasNewer = sequence > scope.asOf.sequence;
  useNextRound(useIsBehind() && !isHeld, LIST_PACE, advance);

  const isOffering = isHeld && hasNewer;
  const revision = usePaced(isOffering ? sequence : undefined, NEWER_PACE, String(isOffering));
  const { answer } = useServiceQuery('countNewer', { scope }, { enabled: isOffering, revision });
  const { asOf, filter } = answer?.request.scope ?? {};
  if (!isOffering || !answer?.result || asOf?.sequence !== scope.asOf.sequence || filter !== scope.filter) {
    return null;
  }
  return (
    <button className={styles.button} title="Show new rows (n)" onClick={onShowNew}>
      <ArrowUp />
      {formatCount(answer.result)} new
    </button>
  );
}
