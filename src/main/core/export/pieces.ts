/** Bounds both the memory of an export and how long one step holds the thread. */
const PIECE_BYTES = 2 ** 20;

export function* inPieces<Location extends { length: number }>(locations: Location[]) {
  let piece: Location[] = [];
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
