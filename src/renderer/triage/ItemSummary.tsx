import type { Item } from '@shared/contract/triage.ts';
import { countOf } from '../format/numbers.ts';
import { formatAge } from '../format/time.ts';
import { inWords } from '../format/words.ts';
import { SeverityLabel, Tag } from '../records/cells.tsx';
import { useClock } from '../state/clock.ts';
import { OCCURRENCE_NOUNS } from './inbox-state.ts';
import styles from './ItemSummary.module.css';

/** The line under an item's title. A status that its tab does not tell is always shown. */
export function ItemSummary({ item, showsStatus }: { item: Item; showsStatus: boolean }) {
  const { kind, status, severity, type, server, tool, count, lastSeen } = item;
  const names = kind === 'error' ? [server, tool] : [type && inWords(type), tool ?? server];
  const figures = [count > 1 && countOf(count, OCCURRENCE_NOUNS[kind]), formatAge(lastSeen, useClock())];
  return (
    <div className={styles.summary}>
      {(showsStatus || status === 'regressed' || status === 'duplicate') && (
        <Tag tone={status === 'regressed' ? 'failure' : 'muted'}>{status}</Tag>
      )}
      {severity !== null && <SeverityLabel severity={severity} />}
      <span className={styles.names}>{names.filter(Boolean).join(' · ')}</span>
      <span>{figures.filter(Boolean).join(' · ')}</span>
    </div>
  );
}
