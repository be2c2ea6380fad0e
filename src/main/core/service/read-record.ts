import { parseJson } from '@tooltrail/writer/protocol/exact-json.ts';
import { findRecord } from '../store/list-queries.ts';
import type { QueryContext } from '../store/query-context.ts';
import { rereadLines } from '../tail/reread.ts';

export async function getRecord(context: QueryContext, { id }: { id: string }) {
  const { offset, length, checksum, converted, ...record } = await findRecord(context, id);
  const [line] = await rereadLines([{ file: record.file, offset, length, checksum, converted }]);
  return { ...record, raw: line?.bytes.toString('utf8') ?? '' };
}

export const readFields = async (context: QueryContext, id: string) =>
  parseJson((await getRecord(context, { id })).raw) as Record<string, unknown>;
