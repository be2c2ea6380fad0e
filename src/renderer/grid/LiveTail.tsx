import type { Scope } from '@shared/contract/queries.ts';
import { parseFilter } from '@shared/filter/parse.ts';
import { ArrowUp } from 'lucide-react';
import { formatCount } from '../format/numbers.ts';
import { useNextRound, usePaced, type Pace } from '../service/pacing.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useClock } from '../state/clock.ts';
import { advance, useIsPaused } from '../state/live.ts';
import { useStatus } from '../state/service-state.ts';
import styles from './LiveTail.module.css';

const LIST_PACE: Pace = { calls: ['listRecords', 'countRecords'], restFactor: 2, minRestMs: 40 };
const NEWER_PACE: Pace = { calls: ['countNewer'], restFactor: 4, minRestMs: 150 };

const movesWithTheClock = (filter: string) =>
  parseFilter(filter).terms.some((term) => term.type === 'time' && !('instant' in term.bound));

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
  const { now } = useClock();
  const hasNewer = sequence > scope.asOf.sequence;
  const hasAged = now > scope.asOf.time && movesWithTheClock(scope.filter);
  useNextRound(!isHeld && (hasNewer || hasAged), LIST_PACE, advance);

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
