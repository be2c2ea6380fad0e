import type { Scope } from '@shared/contract/queries.ts';
import type { RecordDetails } from '@shared/contract/records.ts';
import type { Item } from '@shared/contract/triage.ts';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { parseFields, textField } from '../details/json.ts';
import { JsonTree } from '../details/JsonTree.tsx';
import { LongText } from '../details/LongText.tsx';
import { OtherFields } from '../details/OtherFields.tsx';
import { Facts, Prose } from '../details/parts.tsx';
import { PayloadBox } from '../details/PayloadBox.tsx';
import { formatCount } from '../format/numbers.ts';
import { formatMoment } from '../format/time.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { NEWEST_FIRST } from '../state/call-list.ts';
import { useClock } from '../state/clock.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Section } from '../widgets/Section.tsx';
import { OCCURRENCE_NOUNS } from './inbox-state.ts';
import styles from './ItemPanel.module.css';
import { Surroundings } from './Surroundings.tsx';
import { withoutItemTerms } from './tabs.ts';
import { isInReach, OCCURRENCE_KEYS } from './triage-keys.ts';

const BOXED_TEXTS = { expectedBehavior: 'Expected', actualBehavior: 'Actual' };
const SHOWN_TEXTS = ['description', 'additionalContext', ...Object.keys(BOXED_TEXTS)];

function ReportBody({ record }: { record: RecordDetails }) {
  const fields = useMemo(() => parseFields(record.raw), [record.raw]);
  return (
    <>
      <Prose title="Description" text={textField(fields, 'description')} />
      <div className={styles.pair}>
        {Object.entries(BOXED_TEXTS).map(([name, title]) => {
          const text = textField(fields, name);
          return (
            text !== null && (
              <Section key={name} title={title}>
                <p className={styles.box}>
                  <LongText text={text} />
                </p>
              </Section>
            )
          );
        })}
      </div>
      <Prose title="Context" text={textField(fields, 'additionalContext')} />
      <details className={styles.more}>
        <summary>All fields</summary>
        <div>
          <Facts record={record} timeLabel="Reported" />
          <OtherFields fields={fields} shownTexts={SHOWN_TEXTS} />
        </div>
      </details>
    </>
  );
}

function FailureBody({ record }: { record: RecordDetails }) {
  const fields = useMemo(() => parseFields(record.raw), [record.raw]);
  return (
    <div className={styles.pair}>
      <Section title="Arguments">
        <PayloadBox>
          <JsonTree key={record.id} value={fields.arguments ?? null} isArguments />
        </PayloadBox>
      </Section>
      <Section title="Error">
        <PayloadBox isFailure>
          <LongText text={record.errorMessage ?? 'No message'} />
        </PayloadBox>
      </Section>
    </div>
  );
}

/** One of an item's reports or failures at a time, starting with the newest that the filter matches. */
export function Occurrence({ item, scope, revision }: { item: Item; scope: Scope; revision: number }) {
  // Counted from the oldest, so that the one being read stays as new ones arrive.
  const [chosen, choose] = useState(item.count);
  const number = Math.min(chosen, item.count);
  const rows = useServiceQuery('listRecords', {
    scope: { asOf: scope.asOf, filter: `item:${item.id} ${withoutItemTerms(scope.filter)}` },
    sort: NEWEST_FIRST,
    offset: item.count - number,
    limit: 1,
  });
  const id = rows.result?.[0]?.id;
  const { result: record, error } = useServiceQuery(
    'getRecord',
    { id: id ?? '' },
    { enabled: id !== undefined },
  );
  const clock = useClock();

  const noun = OCCURRENCE_NOUNS[item.kind];
  const actions = {
    older: () => choose(Math.max(1, number - 1)),
    newer: () => choose(Math.min(item.count, number + 1)),
  };
  useKeys(OCCURRENCE_KEYS, actions, isInReach);

  const stepper = item.count > 1 && (
    <span className={styles.stepper}>
      <Button look="icon" title={`Older ${noun} (h)`} disabled={number === 1} onClick={actions.older}>
        <ChevronLeft />
      </Button>
      <Button
        look="icon"
        title={`Newer ${noun} (l)`}
        disabled={number === item.count}
        onClick={actions.newer}
      >
        <ChevronRight />
      </Button>
    </span>
  );
  const facts = record
    ? [formatMoment(record.time - (record.time % 1000), clock), record.version, record.client]
    : [];
  const aside = (
    <span className={styles.facts}>
      {facts.filter(Boolean).join(' · ')}
      {stepper}
    </span>
  );
  const failure = error ?? rows.error;
  const Body = item.kind === 'error' ? FailureBody : ReportBody;

  return (
    <>
      <Section title={`${noun} ${formatCount(number)} of ${formatCount(item.count)}`} aside={aside}>
        <div className={styles.occurrence}>
          {failure && <Callout tone="failure">{failure.message}</Callout>}
          {record && <Body record={record} />}
        </div>
      </Section>
      {record && <Surroundings key={record.id} record={record} revision={revision} />}
    </>
  );
}
