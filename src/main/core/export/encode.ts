import type { ExportRequest } from '@shared/contract/queries.ts';
import { streamLocations, type ExportedLine, type Extract } from '../store/export-queries.ts';
import type { QueryContext } from '../store/query-context.ts';
import { rereadLines } from '../tail/reread.ts';
import { CSV_HEADER, toCsvRows } from './csv.ts';

export type Export = Extract & Pick<ExportRequest, 'format'>;

export interface Piece {
  bytes: Buffer;
  records: number;
}

/** Bounds both the memory of an export and how long one step holds the thread. */
const PIECE_BYTES = 2 ** 20;
const LINE_FEED = Buffer.from('\n');

function* inPieces(locations: ExportedLine[]) {
  let piece: ExportedLine[] = [];
  let bytes = 0;
  for (const location of locations) {
    piece.push(location);
    bytes += location.length;
    if (bytes < PIECE_BYTES) continue;
    yield piece;
    [piece, bytes] = [[], 0];
  }
  if (piece.length > 0) yield piece;
}

/** Reads each record from its file again, since the index holds only what is needed to find it. */
export async function* encodeRecords(context: QueryContext, request: Export): AsyncGenerator<Piece> {
  let header = request.format === 'csv' && request.after === undefined ? CSV_HEADER : '';
  for await (const locations of streamLocations(context, request)) {
    for (const piece of inPieces(locations)) {
      const lines = await rereadLines(piece);
      const bytes =
        request.format === 'csv'
          ? Buffer.from(header + toCsvRows(lines))
          : Buffer.concat(lines.flatMap((line) => [line.bytes, LINE_FEED]));
      header = '';
      yield { bytes, records: lines.length };
    }
  }
  if (header !== '') yield { bytes: Buffer.from(header), records: 0 };
}
