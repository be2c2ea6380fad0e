import type { Histogram } from '@shared/contract/queries.ts';
import type { ServiceRequest } from '@shared/contract/service.ts';
import { IS_FAILED } from './filter-sql.ts';
import type { QueryContext } from './query-context.ts';
import { sql, type Sql } from './sql.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const BUCKET_WIDTHS = [
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/** Round widths on round local times, and never more than `maxBuckets` of them. */
export function chooseBuckets(first: number, last: number, maxBuckets: number, utcOffsetMs: number) {
  const needed = (last - first + 1) / (maxBuckets - 1);
  const bucketMs = BUCKET_WIDTHS.find((width) => width >= needed) ?? Math.ceil(needed / DAY) * DAY;
  const start = Math.floor((first + utcOffsetMs) / bucketMs) * bucketMs - utcOffsetMs;
  return { start, bucketMs, length: Math.floor((last - start) / bucketMs) + 1 };
}

type HistogramRequest = ServiceRequest<'histogram'>;

export const histogram = async (context: QueryContext, request: HistogramRequest) =>
  histogramWhere(context, await context.where(request.scope), request);

export async function histogramWhere(
  context: QueryContext,
  where: Sql,
  request: Omit<HistogramRequest, 'scope'>,
  /** The records whose first and last set the range. */
  span = where,
): Promise<Histogram> {
  const { first, last } = await context.one<{ first: number | null; last: number }>(sql`
    SELECT min(time_ms) AS first, max(time_ms) AS last FROM records WHERE ${span}`);
  if (first === null) return { start: 0, bucketMs: SECOND, totals: [], failures: [] };

  const { start, bucketMs, length } = chooseBuckets(first, last, request.maxBuckets, request.utcOffsetMs);
  const rows = await context.all<{ bucket: number; total: number; failed: number }>(sql`
    SELECT (time_ms - ${start}) // ${bucketMs} AS bucket, count(*) AS total, count(*) FILTER (${IS_FAILED}) AS failed
    FROM records WHERE ${where}
    GROUP BY bucket`);
  const totals = new Array<number>(length).fill(0);
  const failures = [...totals];
  for (const { bucket, total, failed } of rows) {
    totals[bucket] = total;
    failures[bucket] = failed;
  }
  return { start, bucketMs, totals, failures };
}
