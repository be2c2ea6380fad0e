import { CLIENT_ORIGINS } from '@shared/contract/clients.ts';
import type { QueryContext } from './query-context.ts';
import { list, sql } from './sql.ts';

const IS_FROM_CLIENT = sql`origin IN (${list(CLIENT_ORIGINS)})`;

/** A call in a client's log, to a server that also has a log of its own. */
export const IS_COPY = sql`
  ${IS_FROM_CLIENT} AND lower(server) IN (
    SELECT lower(server) FROM (SELECT DISTINCT server, origin FROM records WHERE kind = 'call') WHERE NOT ${IS_FROM_CLIENT}
  )`;

export async function findDoubledServers(context: QueryContext): Promise<string[]> {
  const rows = await context.all<{ name: string }>(sql`
    SELECT min(server) FILTER (NOT ${IS_FROM_CLIENT}) AS name
    FROM (SELECT DISTINCT server, origin FROM records WHERE kind = 'call')
    GROUP BY lower(server)
    HAVING name IS NOT NULL AND bool_or(${IS_FROM_CLIENT})
    ORDER BY name`);
  return rows.map(({ name }) => name);
}
