import type { Readable } from 'node:stream';
import type { Redactor } from '../redaction/redactor.ts';

const MAX_LINES = 20;
/** Far more than those lines need, so that redaction sees the start of a secret that spans many. */
const MAX_BYTES = 64 * 1024;

/** Remembers the end of a stream. The function returned gives its last lines, redacted. */
export function watchTail(stream: Readable): (redactor: Redactor) => string | undefined {
  let tail = Buffer.alloc(0);
  stream.on('data', (chunk: Buffer) => (tail = Buffer.concat([tail, chunk]).subarray(-MAX_BYTES)));
  return (redactor) => {
    const text = tail.toString();
    const wholeLines = tail.length < MAX_BYTES ? text : text.replace(/^.*\n?/, '');
    return redactor.text(wholeLines).trimEnd().split('\n').slice(-MAX_LINES).join('\n') || undefined;
  };
}
