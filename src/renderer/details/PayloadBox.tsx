import type { ComponentProps } from 'react';
import styles from './PayloadBox.module.css';

export function PayloadBox({ isFailure = false, ...props }: ComponentProps<'div'> & { isFailure?: boolean }) {
  return <div className={styles.box} data-failure={isFailure} {...props} />;
}
