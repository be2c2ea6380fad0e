// The pieces that the details of a call and of a report are made of.
import type { RecordDetails } from '@shared/contract/records.ts';
import { includeTerm } from '@shared/filter/edit.ts';
import type { ReactNode } from 'react';
import { fieldValue, valueAttributes, type FilterValue } from '../filter/filter-value.ts';
import { formatFullTime } from '../format/time.ts';
import { Marked } from '../search/Marked.tsx';
import { WaterfallLink } from '../sessions/CallStanding.tsx';
import { editFilter } from '../state/navigation.ts';
import { useSetting } from '../state/service-state.ts';
import { Section } from '../widgets/Section.tsx';
import { LongText } from './LongText.tsx';
import styles from './parts.module.css';

export function DetailsHeading({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.heading}>
      <h2>{title}</h2>
      <Aside>{children}</Aside>
    </div>
  );
}

export function Aside({ children }: { children: ReactNode }) {
  return <p className={styles.aside}>{children}</p>;
}

interface FilterLinkProps {
  value: FilterValue | undefined;
  /** Keeps the colour of the text around it. */
  isQuiet?: boolean;
  children: ReactNode;
}

/** A name that leads to the records behind it. */
export function FilterLink({ value, isQuiet = false, children }: FilterLinkProps) {
  if (!value) return children;
  return (
    <button
      className={styles.link}
      data-quiet={isQuiet}
      title={`Show only ${value.term}`}
      onClick={() => editFilter((filter) => includeTerm(filter, value.term))}
      {...valueAttributes(value)}
    >
      {children}
    </button>
  );
}

const FACT_LABELS = [
  ['server', 'Server'],
  ['version', 'Version'],
  ['client', 'Client'],
  ['user', 'User'],
  ['session', 'Session'],
] as const;

export function Facts({ record, timeLabel }: { record: RecordDetails; timeLabel: string }) {
  const zone = useSetting('timeZone');
  return (
    <dl className={styles.facts}>
      <div>
        <dt>{timeLabel}</dt>
        <dd>{formatFullTime(record.time, zone)}</dd>
      </div>
      {FACT_LABELS.filter(([key]) => record[key] !== null).map(([key, label]) => (
        <div key={key}>
          <dt>{label}</dt>
          <dd>
            <FilterLink value={fieldValue(key, record[key])}>
              <Marked text={record[key] ?? ''} />
            </FilterLink>
            {key === 'session' && <WaterfallLink record={record} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Prose({ title, text }: { title: string; text: string | null }) {
  if (text === null) return null;
  return (
    <Section title={title}>
      <p className={styles.prose}>
        <LongText text={text} />
      </p>
    </Section>
  );
}
