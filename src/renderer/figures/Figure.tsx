import type { ReactNode } from 'react';
import styles from './Figure.module.css';

interface FigureProps {
  /** Says where it leads. */
  title: string;
  /** Left out for a figure that has nothing behind it. */
  onFollow: (() => void) | false | undefined;
  tone?: 'warning' | 'failure' | false;
  children: ReactNode;
}

/** A number or name that leads to the records behind it. */
export function Figure({ title, onFollow, tone, children }: FigureProps) {
  if (!onFollow) return <span className={styles.nothing}>{children}</span>;
  return (
    <button
      type="button"
      className={styles.figure}
      data-tone={tone}
      title={title}
      onClick={(event) => {
        event.stopPropagation();
        onFollow();
      }}
    >
      {children}
    </button>
  );
}
