import { parseJson, toJson } from '../protocol/exact-json.ts';
import { isObject, type Message } from '../protocol/messages.ts';

const NEWLINE = 0x0a;

/** Each line as its exact bytes, line end included, so that passing it on changes nothing. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let unfinished: Buffer[] = [];
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...unfinished, chunk.subarray(start, end + 1)]);
      unfinished = [];
      start = end + 1;
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

/** One message, or a batch of them as revision 2025-03-26 allows. */
export type Payload = Message | Message[];

const isBatch = (value: unknown): value is Message[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

/** What a line carries, or nothing if that is not JSON-RPC. */
export function parseLine(line: Buffer): Payload | undefined {
  try {
    const value = parseJson(line.toString());
    return isObject(value) || isBatch(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const lineFor = (payload: Payload) => `${toJson(payload)}\n`;

function isUnchanged(outgoing: Payload, received: Payload): boolean {
  if (!Array.isArray(outgoing) || !Array.isArray(received)) return outgoing === received;
  return (
    outgoing.length === received.length && outgoing.every((message, index) => message === received[index])
  );
}

/** What to write in place of a line that was read as `received`. */
export function lineInPlaceOf(line: Buffer, received: Payload, outgoing: Payload): Buffer | string {
  if (isUnchanged(outgoing, received)) return line;
  try {
    return lineFor(outgoing);
  } catch {
    // JSON can be read to any depth, but not written. The line is better passed on unedited than lost.
    return line;
  }
}
