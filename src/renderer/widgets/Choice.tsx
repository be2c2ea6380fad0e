import { useId } from 'react';
import styles from './Choice.module.css';
import { Section } from './Section.tsx';

interface ChoiceProps<Value> {
  title: string;
  options: readonly { value: Value; label: string; note?: string; disabled?: boolean }[];
  value: Value;
  disabled?: boolean;
  onChange: (value: Value) => void;
}

/** A titled group of radio buttons. */
export function Choice<Value extends string>({
  title,
  options,
  value,
  disabled = false,
  onChange,
}: ChoiceProps<Value>) {
  const name = useId();
  return (
    <Section title={title}>
      {options.map((option) => (
        <label key={option.value} className={styles.option}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={disabled || option.disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
          {option.note && <small>{option.note}</small>}
        </label>
      ))}
    </Section>
  );
}
