import { countExtract } from '../store/export-queries.ts';
import type { QueryContext } from '../store/query-context.ts';
import { encodeRecords, type Export } from './encode.ts';
import { writeAtomically } from './target.ts';

export interface ExportOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Without it, Excel reads a CSV file in the system's old code page. */
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

export async function exportFile(
  context: QueryContext,
  request: Export,
  path: string,
  options: ExportOptions,
) {
  const total = await countExtract(context, request);
  let done = 0;
  async function* content() {
    options.onProgress?.(done, total);
    if (request.format === 'csv') yield BYTE_ORDER_MARK;
    for await (const { bytes, records } of encodeRecords(context, request)) {
      yield bytes;
      options.onProgress?.((done += records), total);
    }
  }
  await writeAtomically(path, content(), options.signal);
  return done;
}
