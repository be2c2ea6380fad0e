import type { RecordDetails } from '@shared/contract/records.ts';
import { X } from 'lucide-react';
import { memo, useMemo, useState, type ComponentType, type KeyboardEvent } from 'react';
import { formatCount } from '../format/numbers.ts';
import { FOCUS_IDS, moveFocus } from '../keys/focus.ts';
import { usePaced, type Pace } from '../service/pacing.ts';
import { retryFailedQueries, useServiceQuery } from '../service/use-service-query.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Section } from '../widgets/Section.tsx';
import { DetailsActions } from './DetailsActions.tsx';
import styles from './DetailsPanel.module.css';
import { parseFields, type JsonObject } from './json.ts';
import { LongText } from './LongText.tsx';
import { Aside } from './parts.tsx';
import { PayloadBox } from './PayloadBox.tsx';

export interface DetailsProps {
  record: RecordDetails;
  /** All that the record's line holds. */
  fields: JsonObject;
}

export type DetailsBody = ComponentType<DetailsProps>;

/** A held key passes rows faster than large records load, so the rows in between are skipped. */
const RECORD_PACE: Pace = { calls: ['getRecord'], restFactor: 1, minRestMs: 0 };

function RawLine({ record }: { record: RecordDetails }) {
  return (
    <Section title="Raw line">
      <Aside>
        {record.file}, line {formatCount(record.line)}
      </Aside>
      <PayloadBox>
        <LongText text={record.raw} />
      </PayloadBox>
    </Section>
  );
}

const RecordView = memo(function RecordView({ record, Body }: { record: RecordDetails; Body: DetailsBody }) {
  const fields = useMemo(() => parseFields(record.raw), [record.raw]);
  const [showsRaw, setShowsRaw] = useState(false);
  return (
    <>
      <div key={record.id} className={styles.content}>
        {showsRaw ? <RawLine record={record} /> : <Body record={record} fields={fields} />}
      </div>
      <DetailsActions record={record} fields={fields} showsRaw={showsRaw} onShowRaw={setShowsRaw} />
    </>
  );
});

function returnToList(event: KeyboardEvent) {
  if (event.key !== 'Escape' || event.defaultPrevented) return;
  // Where there is no list, the key goes on to close the details.
  if (!document.getElementById(FOCUS_IDS.list)) return;
  event.preventDefault();
  moveFocus('list');
}

interface DetailsPanelProps {
  id: string;
  Body: DetailsBody;
  onClose: () => void;
}

export function DetailsPanel({ id, Body, onClose }: DetailsPanelProps) {
  const { result: record, error } = useServiceQuery('getRecord', { id: usePaced(id, RECORD_PACE) });

  function close() {
    onClose();
    moveFocus('list');
  }

  return (
    <section
      id={FOCUS_IDS.details}
      className={styles.panel}
      aria-label="Details"
      aria-busy={!error && record?.id !== id}
      tabIndex={0}
      onKeyDown={returnToList}
    >
      <div className={styles.close}>
        <Button look="icon" title="Close the details" onClick={close}>
          <X />
        </Button>
      </div>
      {record && <RecordView record={record} Body={Body} />}
      {error && (
        <div className={styles.content}>
          <Section title="This record could not be read">
            <Callout tone="failure">{error.message}</Callout>
            <Button onClick={retryFailedQueries}>Try again</Button>
          </Section>
        </div>
      )}
    </section>
  );
}
