import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Callout.module.css';

export function Callout({ tone, children }: { tone: 'warning' | 'failure'; children: ReactNode }) {
  return (
    <div className={styles[tone]} role="alert">
      <TriangleAlert />
      <div>{children}</div>
    </div>
  );
}
