import type { Histogram } from '@shared/contract/queries.ts';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type uPlot from 'uplot';
import { setTimeRange } from '../filter/time-range.ts';
import { countOf, formatCount } from '../format/numbers.ts';
import { formatSpan } from '../format/time.ts';
import { useClock } from '../state/clock.ts';
import { useTheme } from '../state/theme.ts';
import { createBucketChart, toChartData } from './bucket-chart.ts';
import styles from './Histogram.module.css';

interface BucketChartProps {
  histogram: Histogram;
  noun: string;
  width: number;
  height: number;
}

export function BucketChart({ histogram, noun, width, height }: BucketChartProps) {
  const { start, bucketMs, totals, failures } = histogram;
  const parent = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(undefined);
  const [hovered, setHovered] = useState<number | null>(null);
  const clock = useClock();
  const theme = useTheme();
  const timeOf = (bucket: number) => start + bucket * bucketMs;

  const currentHistogram = useEffectEvent(() => histogram);
  const pick = useEffectEvent((from: number, to: number) =>
    setTimeRange({ since: timeOf(from), until: timeOf(to) }, clock.zone),
  );
  const create = useEffectEvent((element: HTMLElement) =>
    createBucketChart(element, () => currentHistogram(), {
      clock,
      width,
      height,
      onHover: setHovered,
      onPick: (from, to) => pick(from, to),
    }),
  );

  // New data and sizes go to the same chart, so that a drag outlasts a live update.
  useEffect(() => {
    if (!parent.current) return;
    const created = create(parent.current);
    chart.current = created;
    return () => created.destroy();
  }, [theme, clock.zone]);
  useEffect(() => chart.current?.setData(toChartData(histogram)), [histogram]);
  useEffect(() => chart.current?.setSize({ width, height }), [width, height]);

  const total = hovered === null ? undefined : totals[hovered];
  const failed = hovered === null ? undefined : failures[hovered];
  return (
    <>
      <div
        ref={parent}
        className={styles.chart}
        role="img"
        aria-label={`Histogram of ${noun}s, ${formatSpan(start, timeOf(totals.length), clock)}`}
      />
      {hovered !== null && total !== undefined && (
        <div
          className={styles.tooltip}
          data-side={hovered < totals.length / 2 ? 'right' : 'left'}
          role="tooltip"
        >
          <span>{formatSpan(timeOf(hovered), timeOf(hovered + 1), clock)}</span>
          <strong>{countOf(total, noun)}</strong>
          {failed !== undefined && failed > 0 && (
            <strong className={styles.failed}>{formatCount(failed)} failed</strong>
          )}
        </div>
      )}
    </>
  );
}
