import type { Histogram } from '@shared/contract/queries.ts';
import uPlot from 'uplot';
import { bars, tickLabels, timeOptions, token } from '../figures/chart-look.ts';
import type { Clock } from '../format/time.ts';

interface ChartOptions {
  clock: Clock;
  width: number;
  height: number;
  /** The bucket under the pointer, or null when it has left. */
  onHover: (bucket: number | null) => void;
  /** The buckets that were dragged over or clicked, with `end` excluded. */
  onPick: (start: number, end: number) => void;
}

/** A single failure among thousands of calls still gets this share of the height. */
const MIN_BAR_SHARE = 0.03;
/** A shorter drag is a click. */
const MIN_DRAG_PIXELS = 4;

/** The x axis is in time, and each bar stands in the middle of its bucket. */
export function toChartData({ start, bucketMs, totals, failures }: Histogram): uPlot.AlignedData {
  const floor = Math.max(...totals) * MIN_BAR_SHARE;
  const height = (count: number) => (count === 0 ? 0 : Math.max(count, floor));
  // Failures are drawn over the total, which must show above them whenever some calls went well.
  const wholeHeight = (total: number, failed = 0) =>
    Math.max(total, height(failed) + Math.min(floor, height(total - failed)));
  return [
    totals.map((_, index) => start + (index + 0.5) * bucketMs),
    totals.map((total, index) => wholeHeight(total, failures[index]) || null),
    failures.map((failed) => height(failed) || null),
  ];
}

export function createBucketChart(
  parent: HTMLElement,
  histogram: () => Histogram,
  { clock, width, height, onHover, onPick }: ChartOptions,
): uPlot {
  function bucketAt(chart: uPlot, left: number): number {
    const { start, bucketMs, totals } = histogram();
    return Math.max(
      0,
      Math.min(totals.length - 1, Math.floor((chart.posToVal(left, 'x') - start) / bucketMs)),
    );
  }

  function pickDragged(chart: uPlot) {
    const { left, width: dragged } = chart.select;
    if (dragged === 0) return;
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    onPick(bucketAt(chart, left), bucketAt(chart, left + dragged) + 1);
  }

  const options: uPlot.Options = {
    width,
    height,
    ...timeOptions(clock),
    padding: [10, 32, 0, 32],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false, dist: MIN_DRAG_PIXELS } },
    scales: {
      x: {
        range() {
          const { start, bucketMs, totals } = histogram();
          return [start, start + totals.length * bucketMs];
        },
      },
      y: { range: (_chart, _min, max) => [0, max] },
    },
    axes: [
      {
        stroke: token('--text-muted'),
        font: `11px ${token('--font-text')}`,
        size: 22,
        gap: 2,
        space: 96,
        grid: { show: false },
        border: { show: true, stroke: token('--border'), width: 1 },
        ticks: { stroke: token('--border'), width: 1, size: 3 },
        values: (_chart, ticks) => tickLabels(ticks, clock),
      },
      { show: false },
    ],
    series: [{}, bars('--bar'), bars('--failure')],
    hooks: {
      setSelect: [pickDragged],
      setCursor: [
        (chart) => {
          const { left = -1 } = chart.cursor;
          onHover(left < 0 ? null : bucketAt(chart, left));
        },
      ],
    },
  };

  const chart = new uPlot(options, toChartData(histogram()), parent);
  // uPlot swallows the click that ends a drag.
  chart.over.addEventListener('click', ({ offsetX }) => {
    const bucket = bucketAt(chart, offsetX);
    if (histogram().totals[bucket]) onPick(bucket, bucket + 1);
  });
  return chart;
}
