import styles from './ProgressBar.module.css';

/** With a total of 0, the bar shows only that work is going on. */
export function ProgressBar({ label, done, total }: { label: string; done: number; total: number }) {
  return <progress className={styles.bar} aria-label={label} value={total > 0 ? done / total : undefined} />;
}
