import type { ComponentProps } from 'react';
import styles from './TextField.module.css';

export function TextField(props: Omit<ComponentProps<'input'>, 'className'>) {
  return <input className={styles.field} autoComplete="off" {...props} />;
}
