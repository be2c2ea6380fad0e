import { textValue, valueAttributes } from '../filter/filter-value.ts';
import { Section } from '../widgets/Section.tsx';
import { isContainer, type Json, type JsonObject } from './json.ts';
import { JsonTree } from './JsonTree.tsx';
import { LongText } from './LongText.tsx';
import styles from './OtherFields.module.css';
import { PayloadBox } from './PayloadBox.tsx';
import { ENTRIES_PER_PAGE } from './tree-outline.ts';

/** The fields that `Facts` shows. */
const FACT_FIELDS = ['serverName', 'serverVersion', 'clientName', 'userId', 'sessionId'];
const TEXT_STEP = 600;

function Field({ name, value }: { name: string; value: Json }) {
  const isText = typeof value === 'string';
  return (
    <div data-wide={isContainer(value)} {...valueAttributes(isText ? textValue(value) : undefined)}>
      <dt>{name}</dt>
      <dd>
        {isContainer(value) ? (
          <PayloadBox>
            <JsonTree value={value} />
          </PayloadBox>
        ) : (
          <code>{isText ? <LongText text={value} step={TEXT_STEP} /> : JSON.stringify(value)}</code>
        )}
      </dd>
    </div>
  );
}

interface OtherFieldsProps {
  fields: JsonObject;
  /** The fields that have a place of their own, provided that they hold text. */
  shownTexts: readonly string[];
}

export function OtherFields({ fields, shownTexts }: OtherFieldsProps) {
  const shown = new Set([...FACT_FIELDS, ...shownTexts]);
  const others = Object.entries(fields).filter(
    ([name, value]) => !shown.has(name) || typeof value !== 'string',
  );
  return (
    <Section title="Other fields">
      {others.length > ENTRIES_PER_PAGE ? (
        <PayloadBox>
          <JsonTree value={Object.fromEntries(others)} />
        </PayloadBox>
      ) : (
        <dl className={styles.fields}>
          {others.map(([name, value]) => (
            <Field key={name} name={name} value={value} />
          ))}
        </dl>
      )}
    </Section>
  );
}
