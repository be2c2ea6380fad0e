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

/** The message on a line, or nothing if it holds anything else. */
export function parseMessage(line: Buffer): Message | undefined {
  try {
    const value = parseJson(line.toString());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const lineFor = (message: Message) => `${toJson(message)}\n`;
