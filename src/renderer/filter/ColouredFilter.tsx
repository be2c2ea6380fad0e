import type { Remark } from '@shared/filter/terms.ts';
import { tokenize } from '@shared/filter/tokens.ts';
import { Fragment } from 'react';
import styles from './FilterBox.module.css';

/** The filter text with its keys coloured and its errors underlined. */
export function ColouredFilter({ text, errors }: { text: string; errors: Remark[] }) {
  return tokenize(text).map(({ start, valueStart, end }, index, tokens) => (
    <Fragment key={start}>
      {text.slice(tokens[index - 1]?.end ?? 0, start)}
      <span className={errors.some((error) => error.start === start) ? styles.wrong : undefined}>
        <span className={styles.key}>{text.slice(start, valueStart)}</span>
        {text.slice(valueStart, end)}
      </span>
    </Fragment>
  ));
}
