import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { FEEDBACK_TOOL_NAME } from '../agent-tools/report-tools.ts';
import { Interceptor } from '../protocol/interceptor.ts';
import type { Message } from '../protocol/messages.ts';
import type { Recorder } from '../recording/recorder.ts';
import { lineFor, linesOf, parseMessage } from './lines.ts';

export interface Pipes {
  input: Readable;
  output: Writable;
}

type Send = (message: Message) => void;

/** Reads no faster than `to` takes it. Ends with `from`, or when either side breaks. */
async function pump(from: Readable, to: Writable, handle: (message: Message, send: Send) => void) {
  // Whoever writes to us should find the pipe broken, as they would without the proxy.
  to.on('error', () => from.destroy());
  try {
    for await (const line of linesOf(from)) {
      const message = parseMessage(line);
      if (message) handle(message, (sent) => to.write(sent === message ? line : lineFor(sent)));
      else to.write(line);
      if (to.writableNeedDrain) await once(to, 'drain');
    }
  } catch (error) {
    if (!from.destroyed || !(error instanceof Error && 'code' in error)) throw error;
  }
}

/** Carries messages both ways through an interceptor. `serverDone` resolves when the server's output ends. */
export function relay(client: Pipes, server: Pipes, recorder: Recorder) {
  const interceptor = new Interceptor(recorder, {
    sendToClient: (message) => client.output.write(lineFor(message)),
    onError: console.error,
  });

  async function carryRequests() {
    await pump(client.input, server.output, (message, send) => interceptor.fromClient(message, {}, send));
    await interceptor.idle();
    server.output.end();
  }

  function carryAnswer(message: Message, send: Send) {
    const outgoing = interceptor.fromServer(message);
    // Reading goes on meanwhile: a held answer may be waiting for the server's next line.
    if (outgoing instanceof Promise) void outgoing.then(send);
    else if (outgoing) send(outgoing);
    if (interceptor.catalog.has(FEEDBACK_TOOL_NAME)) recorder.warn('TOOLTRAIL_LOGGED_TWICE');
  }

  void carryRequests();
  return { interceptor, serverDone: pump(server.input, client.output, carryAnswer) };
}
