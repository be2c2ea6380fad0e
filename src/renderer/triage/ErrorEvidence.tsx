import type { ArgumentChange, ItemDetails, Recovery } from '@shared/contract/triage.ts';
import { useRef } from 'react';
import { Aside, FilterLink } from '../details/parts.tsx';
import { fieldValue } from '../filter/filter-value.ts';
import { countOf, formatCount } from '../format/numbers.ts';
import { BucketChart } from '../histogram/BucketChart.tsx';
import { useServiceQuery } from '../service/use-service-query.ts';
import { Callout } from '../widgets/Callout.tsx';
import { Section } from '../widgets/Section.tsx';
import { useElementSize } from '../widgets/use-element-size.ts';
import styles from './ItemPanel.module.css';

const SHOWN_VERSIONS = 8;

function Trend({ details }: { details: ItemDetails | undefined }) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useElementSize(frame);
  const versions = details?.versions.slice(-SHOWN_VERSIONS).map(({ value, count }, index) => (
    <span key={value}>
      {index > 0 && ' · '}
      <FilterLink value={fieldValue('version', value)}>{value ?? 'no version'}</FilterLink> (
      {formatCount(count)})
    </span>
  ));
  return (
    <Section title="Trend" aside={<span>{versions}</span>}>
      <div ref={frame} className={styles.trend}>
        {details && width > 0 && (
          <BucketChart histogram={details.trend} noun="call" width={width} height={height} />
        )}
      </div>
    </Section>
  );
}

function Change({ path, before, after }: ArgumentChange) {
  return (
    <code className={styles.change}>
      {path}: {before !== null && <del>{before}</del>}
      {before !== null && after !== null && ' → '}
      {after === null ? ' left out' : <ins>{after}</ins>}
      {before === null && ' added'}
    </code>
  );
}

function NextCalls({ retried, succeeded, examples }: Recovery) {
  if (retried === 0) return <Aside>No agent called this tool again in the same session.</Aside>;
  return (
    <>
      <p>
        The next call of this tool succeeded {formatCount(succeeded)} of {countOf(retried, 'time')} (
        {Math.round((100 * succeeded) / retried)}%).
        {examples.length > 0 && <span className={styles.muted}> What the agent changed, newest first:</span>}
      </p>
      {examples.map(({ failedId, changes }) => (
        <div key={failedId} className={`${styles.box} ${styles.lines}`}>
          {changes.length === 0 && <Aside>Nothing: the same arguments worked.</Aside>}
          {changes.map((change) => (
            <Change key={change.path} {...change} />
          ))}
        </div>
      ))}
    </>
  );
}

interface ErrorEvidenceProps {
  id: string;
  details: ItemDetails | undefined;
  revision: number;
}

export function ErrorEvidence({ id, details, revision }: ErrorEvidenceProps) {
  const { result, error } = useServiceQuery('itemRecovery', { id }, { revision });
  return (
    <>
      <Trend details={details} />
      <Section title="Did agents recover?">
        {error && <Callout tone="failure">{error.message}</Callout>}
        {result && <NextCalls {...result} />}
      </Section>
    </>
  );
}
