import { FolderOpen, X } from 'lucide-react';
import { useStatus } from '../state/service-state.ts';
import { closeOpenedPaths } from './actions.ts';
import styles from './Banner.module.css';

/** Says that the window shows opened paths, and not the saved sources. */
export function OpenedBanner() {
  const paths = useStatus(({ mode, sources }) =>
    mode === 'opened' ? sources.map(({ path }) => path).join(', ') : null,
  );
  if (paths === null) return null;
  return (
    <div className={styles.banner} role="group" aria-label="Opened paths">
      <FolderOpen />
      <strong>Opened</strong>
      <code title={paths}>{paths}</code>
      <button onClick={closeOpenedPaths}>
        <X />
        Close and show saved sources
      </button>
    </div>
  );
}
