import type { ComponentProps } from 'react';
import styles from './Button.module.css';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  /** An `icon` button has no text, and takes its name from `title`. */
  look?: 'plain' | 'primary' | 'icon' | 'link';
}

export function Button({ look = 'plain', ...props }: ButtonProps) {
  return <button type="button" className={styles[look]} {...props} />;
}
