import type { ReactNode } from 'react';
import styles from './Message.module.css';

interface MessageProps {
  icon: ReactNode;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** Fills a view that has nothing to show with the reason and the next step. */
export function Message({ icon, title, actions, children }: MessageProps) {
  return (
    <div className={styles.message}>
      <div className={styles.icon}>{icon}</div>
      <h2>{title}</h2>
      <div className={styles.text}>{children}</div>
      <div className={styles.actions}>{actions}</div>
    </div>
  );
}
