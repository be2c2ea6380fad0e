import type { ServiceRequest } from '@shared/contract/service.ts';
import type { ItemDetails } from '@shared/contract/triage.ts';
import { isOfServer, versionsWhere } from '../store/evidence-queries.ts';
import { histogramWhere } from '../store/histogram-query.ts';
import { findItem, findItems } from '../store/item-queries.ts';
import { belongsTo } from '../store/item-status.ts';
import type { QueryContext } from '../store/query-context.ts';
import { anyOf, sql } from '../store/sql.ts';
import { hasOneVersion } from './decide.ts';
import type { DecisionLog } from './decision-log.ts';

const TREND_BUCKETS = 90;
const MAX_DUPLICATES = 100;

export async function getItem(
  context: QueryContext,
  log: DecisionLog,
  { id, utcOffsetMs }: ServiceRequest<'getItem'>,
): Promise<ItemDetails> {
  const item = await findItem(context, id);
  const where = belongsTo(id);
  const [versions, ofServer, trend, duplicates] = await Promise.all([
    versionsWhere(context, where),
    versionsWhere(context, isOfServer(item)),
    histogramWhere(
      context,
      where,
      { maxBuckets: TREND_BUCKETS, utcOffsetMs },
      anyOf([where, isOfServer(item)]),
    ),
    log.standing.some(({ item, root }) => root === id && item !== id)
      ? findItems(context, { where, having: sql`duplicateOf = ${id}`, limit: MAX_DUPLICATES })
      : [],
  ]);
  return {
    ...item,
    versions,
    trend,
    hasOneVersion: hasOneVersion(ofServer.map(({ value }) => value)),
    history: log.historyOf(id),
    duplicates,
  };
}
