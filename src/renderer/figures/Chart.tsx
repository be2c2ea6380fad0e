import { useEffect, useEffectEvent, useRef, useState } from 'react';
import uPlot from 'uplot';
import { useClock } from '../state/clock.ts';
import { useTheme } from '../state/theme.ts';
import { Section } from '../widgets/Section.tsx';
import { useElementSize } from '../widgets/use-element-size.ts';
import { bucketsOf, chartData, chartOptions, type ChartSpec } from './chart-options.ts';
import styles from './Chart.module.css';
import { UNKNOWN } from './format.ts';

const HEIGHT = 160;

interface ChartProps {
  title: string;
  /** The chart is drawn anew whenever this is another object. */
  spec: ChartSpec;
  describeBucket: (bucket: number) => string;
  onPick: (bucket: number) => void;
}

export function Chart({ title, spec, describeBucket, onPick }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useElementSize(frame);
  const [hovered, setHovered] = useState<number | null>(null);
  const clock = useClock();
  const theme = useTheme();
  const { count } = bucketsOf(spec);
  const pick = useEffectEvent(onPick);
  const options = useEffectEvent(() => chartOptions(spec, clock));

  useEffect(() => {
    if (!frame.current || width === 0) return;
    const chart = new uPlot({ ...options(), width, height: HEIGHT }, chartData(spec), frame.current);
    const bucketAt = ({ offsetX }: MouseEvent) => chart.posToIdx(offsetX);
    chart.over.addEventListener('mousemove', (event) => setHovered(bucketAt(event)));
    chart.over.addEventListener('mouseleave', () => setHovered(null));
    chart.over.addEventListener('click', (event) => pick(bucketAt(event)));
    return () => chart.destroy();
  }, [spec, width, theme, clock.zone]);

  const legend = spec.series.length > 1 && (
    <span className={styles.legend}>
      {spec.series.map(({ label, colour }) => (
        <span key={label}>
          <i style={{ background: `var(${colour})` }} />
          {label}
        </span>
      ))}
    </span>
  );
  const valueText = (value: number | null = null) => (value === null ? UNKNOWN : spec.formatValue(value));
  const marked = spec.marks?.map(({ label }) => `, with the start of version ${label} marked`) ?? [];

  return (
    <Section title={title} aside={legend}>
      <div className={styles.frame}>
        <div ref={frame} style={{ height: HEIGHT }} role="img" aria-label={[title, ...marked].join('')} />
        {hovered !== null && hovered < count && (
          <div className={styles.tooltip} data-side={hovered < count / 2 ? 'right' : 'left'} role="tooltip">
            <span>{describeBucket(hovered)}</span>
            {spec.series.map(({ label, values }) => (
              <strong key={label}>
                {label}: {valueText(values[hovered])}
              </strong>
            ))}
          </div>
        )}
      </div>
    </Section>
  );
}
