import { formatBytes } from '../format/numbers.ts';
import { useStatus } from '../state/service-state.ts';
import { ProgressBar } from '../widgets/ProgressBar.tsx';
import styles from './IndexingProgress.module.css';

export function IndexingProgress() {
  const indexing = useStatus((status) => status.indexing);
  if (!indexing) return null;
  const { doneBytes, totalBytes } = indexing;
  return (
    <div className={styles.progress}>
      <ProgressBar label="Indexing" done={doneBytes} total={totalBytes} />
      {totalBytes === 0
        ? 'Looking for logs…'
        : `Indexing ${formatBytes(doneBytes)} of ${formatBytes(totalBytes)}`}
    </div>
  );
}
