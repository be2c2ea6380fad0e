import { valueAttributes, type FilterValue } from '../filter/filter-value.ts';
import { formatCount } from '../format/numbers.ts';
import styles from './FacetRow.module.css';

interface FacetRowProps {
  label: string;
  count: number | undefined;
  isChecked: boolean;
  isExcluded?: boolean;
  isNested?: boolean;
  value: FilterValue | undefined;
  onToggle: () => void;
}

export function FacetRow({ label, count, isChecked, isExcluded, isNested, value, onToggle }: FacetRowProps) {
  return (
    <label
      className={styles.row}
      data-excluded={isExcluded}
      data-nested={isNested}
      {...valueAttributes(value)}
    >
      <input
        type="checkbox"
        checked={isChecked}
        aria-description={isExcluded ? 'Excluded' : undefined}
        onChange={onToggle}
      />
      <span className={styles.label} title={label}>
        {label}
      </span>
      <span className={styles.count}>{count !== undefined && formatCount(count)}</span>
    </label>
  );
}
