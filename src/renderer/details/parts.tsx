// The pieces that the details of a call and of a report are made of.
import type { RecordDetails } from '@shared/contract/records.ts';
import { includeTerm } from '@shared/filter/edit.ts';
import { useMemo, type ReactNode } from 'react';
import { fieldValue, valueAttributes, type FilterValue } from '../filter/filter-value.ts';
import { formatFullTime } from '../format/time.ts';
import { Marked } from '../search/Marked.tsx';
import { editFilter } from '../state/navigation.ts';
import { useSetting } from '../state/service-state.ts';
import { Section } from '../widgets/Section.tsx';
import type { JsonObject } from './json.ts';
import { JsonTree } from './JsonTree.tsx';
import { LongText } from './LongText.tsx';
import styles from './parts.module.css';
import { PayloadBox } from './PayloadBox.tsx';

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

const FACT_FIELDS = ['serverName', 'serverVersion', 'clientName', 'userId', 'sessionId'];

/** Every field that has no place of its own, including those that have one only as text but are none. */
export function OtherFields({ fields, shownTexts }: { fields: JsonObject; shownTexts: readonly string[] }) {
  const others = useMemo(() => {
    const shown = new Set([...FACT_FIELDS, ...shownTexts]);
    return Object.fromEntries(
      Object.entries(fields).filter(([name, value]) => !shown.has(name) || typeof value !== 'string'),
    );
  }, [fields, shownTexts]);
  return (
    <Section title="Other fields">
      <PayloadBox>
        <JsonTree value={others} />
      </PayloadBox>
    </Section>
  );
}
