import type { ToolProfile } from '@shared/contract/insights.ts';
import { writeDuration } from '@shared/filter/edit.ts';
import { useMemo } from 'react';
import type { ChartSpec } from '../figures/chart-options.ts';
import { Chart } from '../figures/Chart.tsx';
import { narrow, showCalls } from '../figures/links.ts';
import { timeTerms } from '../filter/time-range.ts';
import { formatCount, formatDuration } from '../format/numbers.ts';
import { formatSpan } from '../format/time.ts';
import { useClock } from '../state/clock.ts';

function chartSpecs({ timeline, versions, durations }: ToolProfile) {
  const marks = versions.slice(1).map(({ version, time }) => ({ time, label: version }));
  const edges = [...durations.map(({ fromMs }) => fromMs), ...durations.slice(-1).map(({ toMs }) => toMs)];
  return {
    calls: {
      x: timeline,
      marks,
      formatValue: formatCount,
      series: [
        { label: 'Calls', colour: '--bar', shape: 'bars', values: timeline.totals },
        { label: 'Failed', colour: '--failure', shape: 'bars', values: timeline.failures },
      ],
    },
    latency: {
      x: timeline,
      marks,
      formatValue: formatDuration,
      series: [
        { label: 'p50', colour: '--accent', shape: 'line', values: timeline.p50Ms },
        { label: 'p95', colour: '--warning', shape: 'line', values: timeline.p95Ms },
      ],
    },
    distribution: {
      x: { edges: edges.map(formatDuration) },
      formatValue: formatCount,
      series: [
        { label: 'Calls', colour: '--bar', shape: 'bars', values: durations.map(({ calls }) => calls) },
      ],
    },
  } satisfies Record<string, ChartSpec>;
}

export function ToolCharts({ filter, profile }: { filter: string; profile: ToolProfile }) {
  const specs = useMemo(() => chartSpecs(profile), [profile]);
  const clock = useClock();
  const { timeline, durations } = profile;
  const timeOf = (bucket: number) => timeline.start + bucket * timeline.bucketMs;
  const rangeOf = (bin: number) => durations[bin] ?? { fromMs: 0, toMs: 0 };

  const overTime = {
    describeBucket: (bucket: number) => formatSpan(timeOf(bucket), timeOf(bucket + 1), clock),
    onPick(bucket: number) {
      // The first and last bucket may reach beyond the filter's own range, which still holds.
      showCalls(
        narrow(filter, ...timeTerms({ since: timeOf(bucket), until: timeOf(bucket + 1) }, clock.zone)),
      );
    },
  };
  return (
    <>
      <Chart title="Calls over time" spec={specs.calls} {...overTime} />
      {durations.length > 0 && (
        <>
          <Chart title="Duration over time" spec={specs.latency} {...overTime} />
          <Chart
            title="Calls by duration"
            spec={specs.distribution}
            describeBucket={(bin) =>
              `${formatDuration(rangeOf(bin).fromMs)} to under ${formatDuration(rangeOf(bin).toMs)}`
            }
            onPick={(bin) => {
              const { fromMs, toMs } = rangeOf(bin);
              showCalls(
                narrow(filter, `duration>=${writeDuration(fromMs)}`, `duration<${writeDuration(toMs)}`),
              );
            }}
          />
        </>
      )}
    </>
  );
}
