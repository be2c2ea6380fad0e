import { LosslessNumber, parse, stringify } from 'lossless-json';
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

/** Numbers that JavaScript might write differently: `9007199254740993`, `1.0`, `1e3`, `-0`. */
const FRAGILE_NUMBER = /[:,[]\s*(?:-0|-?\d{16}|-?\d+[.eE])/;

/** The message on a line, or nothing if it holds anything else. */
export function parseMessage(line: Buffer): Message | undefined {
  try {
    const text = line.toString();
    // The exact parser is many times slower, which shows on images and files.
    const value: unknown = FRAGILE_NUMBER.test(text) ? parseExactly(text) : JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function parseExactly(text: string): unknown {
  return parse(text, null, {
    parseNumber: (digits) =>
      String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export const lineFor = (message: Message) => `${stringify(message) ?? ''}\n`;
