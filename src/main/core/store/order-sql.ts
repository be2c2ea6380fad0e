import type { Sort } from '@shared/contract/queries.ts';
import { list, sql, type Sql } from './sql.ts';

const SORT_COLUMNS: Record<Exclude<Sort['key'], 'time'>, Sql> = {
  server: sql`lower(server)`,
  version: sql`version`,
  tool: sql`lower(tool)`,
  session: sql`session`,
  client: sql`lower(client)`,
  user: sql`lower(user_id)`,
  outcome: sql`outcome`,
  durationMs: sql`duration_ms`,
  size: sql`size`,
};

const TIE_BREAKERS = [sql`time_ms`, sql`time_nanos`, sql`file_key`, sql`line_offset`];

export function orderSql({ key, descending }: Sort): Sql {
  const columns = key === 'time' ? TIE_BREAKERS : [SORT_COLUMNS[key], ...TIE_BREAKERS];
  return list(columns.map((column) => sql`${column} ${descending ? sql`DESC` : sql`ASC`} NULLS LAST`));
}
