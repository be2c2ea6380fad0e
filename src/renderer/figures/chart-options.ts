import uPlot from 'uplot';
import type { Clock } from '../format/time.ts';
import { bars, tickLabels, timeOptions, token } from './chart-look.ts';

export interface ChartSeries {
  label: string;
  /** The name of a colour token. */
  colour: string;
  shape: 'bars' | 'line';
  values: (number | null)[];
}

export interface ChartSpec {
  /** Buckets of time, or else bins between these edges. */
  x: { start: number; bucketMs: number } | { edges: string[] };
  series: ChartSeries[];
  formatValue: (value: number) => string;
  /** Moments that get a labelled line. */
  marks?: { time: number; label: string }[];
}

/** Where the buckets lie on the x axis. */
export function bucketsOf({ x, series }: ChartSpec) {
  const [start, step] = 'edges' in x ? [0, 1] : [x.start, x.bucketMs];
  return { start, step, count: series[0]?.values.length ?? 0 };
}

export function chartData(spec: ChartSpec): uPlot.AlignedData {
  const { start, step, count } = bucketsOf(spec);
  const middles = Array.from({ length: count }, (_, index) => start + (index + 0.5) * step);
  return [middles, ...spec.series.map(({ values }) => values)];
}

function seriesOptions({ colour, shape }: ChartSeries): uPlot.Series {
  const paint = token(colour);
  return shape === 'bars'
    ? bars(colour)
    : { stroke: paint, width: 1.5, spanGaps: true, points: { show: true, size: 3.5, fill: paint } };
}

function drawMarks(chart: uPlot, marks: NonNullable<ChartSpec['marks']>) {
  const { ctx, bbox } = chart;
  const pixel = uPlot.pxRatio;
  ctx.save();
  ctx.fillStyle = ctx.strokeStyle = token('--text-muted');
  ctx.font = `${11 * pixel}px ${token('--font-text')}`;
  ctx.textBaseline = 'bottom';
  ctx.textAlign = 'center';
  ctx.lineWidth = pixel;
  ctx.setLineDash([3 * pixel, 3 * pixel]);
  // From the right, so that of two labels that collide the newer one shows.
  let free = Infinity;
  for (const { time, label } of marks.toReversed()) {
    const left = Math.round(chart.valToPos(time, 'x', true)) + 0.5;
    ctx.stroke(new Path2D(`M${left} ${bbox.top}v${bbox.height}`));
    const reach = ctx.measureText(label).width / 2 + 3 * pixel;
    const middle = Math.min(left, ctx.canvas.width - reach);
    if (middle + reach > free) continue;
    ctx.fillText(label, middle, bbox.top - 2 * pixel);
    free = middle - reach;
  }
  ctx.restore();
}

/** Counts and milliseconds have no fractions. */
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
).flat();

export function chartOptions(spec: ChartSpec, clock: Clock): Omit<uPlot.Options, 'width' | 'height'> {
  const { x, series, formatValue, marks = [] } = spec;
  const { start, step, count } = bucketsOf(spec);
  const rule = { stroke: token('--border'), width: 1 };
  const axis: uPlot.Axis = { stroke: token('--text-muted'), font: `11px ${token('--font-text')}`, gap: 3 };
  const ticks: uPlot.Axis =
    'edges' in x
      ? { space: 52, incrs: [1, 2, 5, 10], values: (_, edges) => edges.map((edge) => x.edges[edge] ?? '') }
      : { space: 84, values: (_, times) => tickLabels(times, clock) };
  return {
    ...timeOptions(clock),
    padding: [16, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, setScale: false } },
    scales: {
      x: { time: !('edges' in x), range: [start, start + count * step] },
      y: { range: (_chart, _min, max) => [0, Math.max(1, max * 1.05)] },
    },
    axes: [
      { ...axis, ...ticks, size: 22, grid: { show: false }, ticks: { ...rule, size: 3 } },
      {
        ...axis,
        size: 52,
        space: 28,
        incrs: WHOLE_STEPS,
        grid: rule,
        ticks: { show: false },
        values: (_, values) => values.map(formatValue),
      },
    ],
    series: [{}, ...series.map(seriesOptions)],
    hooks: { draw: [(chart) => drawMarks(chart, marks)] },
  };
}
