import type { Completion } from '@shared/filter/complete.ts';
import floating from '../widgets/floating.module.css';
import styles from './FilterBox.module.css';

interface CompletionListProps {
  id: string;
  completions: Completion[];
  active: number | undefined;
  onAccept: (completion: Completion) => void;
}

function keepInView(option: HTMLElement | null) {
  option?.scrollIntoView({ block: 'nearest' });
}

export function CompletionList({ id, completions, active, onAccept }: CompletionListProps) {
  return (
    <ul
      id={id}
      className={styles.completions}
      role="listbox"
      aria-label="Completions"
      // The focus stays in the box.
      onMouseDown={(event) => event.preventDefault()}
    >
      {completions.map((completion, index) => (
        <li
          key={completion.text}
          ref={index === active ? keepInView : undefined}
          id={`${id}-${index}`}
          className={floating.item}
          role="option"
          aria-selected={index === active}
          onClick={() => onAccept(completion)}
        >
          <code>{completion.text}</code> <span className={floating.note}>{completion.note}</span>
        </li>
      ))}
    </ul>
  );
}
