import styles from './Choice.module.css';

interface CheckboxProps {
  label: string;
  note?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, note, onChange, ...state }: CheckboxProps) {
  return (
    <label className={styles.option}>
      <input type="checkbox" {...state} onChange={(event) => onChange(event.target.checked)} />
      {label}
      {note && <small>{note}</small>}
    </label>
  );
}
