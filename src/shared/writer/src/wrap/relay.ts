import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { FEEDBACK_TOOL_NAME } from '../agent-tools/report-tools.ts';
import { Interceptor } from '../protocol/interceptor.ts';
import type { Message } from '../protocol/messages.ts';
import type { Recorder } from '../recording/recorder.ts';
import { lineFor, lineInPlaceOf, linesOf, parseLine, type Payload } from './lines.ts';

interface Pipes {
  input: Readable;
  output: Writable;
}

type Send = (outgoing: Payload) => void;

const isReady = (message: Message | Promise<Message>): message is Message => !(message instanceof Promise);

/** Reads no faster than `to` takes it. Ends with `from`, or when either side breaks. */
async function pump(from: Readable, to: Writable, handle: (received: Payload, send: Send) => void) {
  // Whoever writes to us should find the pipe broken, as they would without the proxy.
  to.on('error', () => from.destroy());
  try {
    for await (const line of linesOf(from)) {
      const received = parseLine(line);
      if (received) handle(received, (outgoing) => to.write(lineInPlaceOf(line, received, outgoing)));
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
    await pump(client.input, server.output, (received, send) => {
      if (Array.isArray(received)) interceptor.batchFromClient(received, send);
      else interceptor.fromClient(received, {}, send);
    });
    await interceptor.idle();
    server.output.end();
  }

  function batchFromServer(batch: Message[]): Message[] | Promise<Message[]> | undefined {
    const rest = batch.flatMap((message) => interceptor.fromServer(message) ?? []);
    if (rest.length === 0) return undefined;
    return rest.every(isReady) ? rest : Promise.all(rest.map(async (message) => message));
  }

  function carryAnswer(received: Payload, send: Send) {
    const outgoing = Array.isArray(received) ? batchFromServer(received) : interceptor.fromServer(received);
    // Reading goes on meanwhile: a held answer may be waiting for the server's next line.
    if (outgoing instanceof Promise) void outgoing.then(send);
    else if (outgoing) send(outgoing);
    if (interceptor.catalog.has(FEEDBACK_TOOL_NAME)) recorder.warn('TOOLTRAIL_LOGGED_TWICE');
  }

  void carryRequests();
  return { interceptor, serverDone: pump(server.input, client.output, carryAnswer) };
}
