import type { QueryContext } from './query-context.ts';
import { sql } from './sql.ts';

export interface ServerInFile {
  path: string;
  server: string;
  records: number;
  oldest: number;
  newest: number;
}

export function serversByFile(context: QueryContext) {
  return context.all<ServerInFile>(sql`
    SELECT path, server, records, oldest, newest
    FROM (
      SELECT file_key, server, count(*) AS records, min(time_ms) AS oldest, max(time_ms) AS newest
      FROM records GROUP BY ALL
    ) JOIN files USING (file_key)`);
}

export function lineProblems(context: QueryContext, fileKey: number, offset: number, limit: number) {
  return context.all<{ line: number; cause: string }>(sql`
    SELECT line_number AS line, cause FROM problems
    WHERE file_key = ${fileKey}
    ORDER BY line_number LIMIT ${limit} OFFSET ${offset}`);
}
