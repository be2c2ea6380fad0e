import { useRef } from 'react';
import { utcOffsetMs } from '../format/time.ts';
import { useLazyScope } from '../service/use-lazy-scope.ts';
import { useServiceQuery } from '../service/use-service-query.ts';
import { useSetting } from '../state/service-state.ts';
import { Callout } from '../widgets/Callout.tsx';
import { useElementSize } from '../widgets/use-element-size.ts';
import { BucketChart } from './BucketChart.tsx';
import styles from './Histogram.module.css';

/** Fixed, so that resizing a panel costs no query. */
const MAX_BUCKETS = 150;

/** The matches over time. A drag or a click on it sets the time range. */
export function Histogram() {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useElementSize(frame);
  const scope = useLazyScope('call');
  const { result, error } = useServiceQuery('histogram', {
    scope,
    maxBuckets: MAX_BUCKETS,
    utcOffsetMs: utcOffsetMs(scope.asOf.time, useSetting('timeZone')),
  });

  return (
    <div ref={frame} className={styles.frame}>
      {error && <Callout tone="failure">{error.message}</Callout>}
      {result && result.totals.length > 0 && width > 0 && (
        <BucketChart histogram={result} noun="call" width={width} height={height} />
      )}
    </div>
  );
}
