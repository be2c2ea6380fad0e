import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { InMemoryTaskStore as TaskStoreV1 } from '@modelcontextprotocol/sdk/experimental/tasks';
import { CallToolResultSchema, CreateTaskResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { inputRequired } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withObservability } from '../src/index.ts';
import {
  call,
  connectHttp,
  connectInMemory,
  listen,
  observedServer,
  statelessHandler,
} from './connections.ts';
import { newMcpServer, say } from './fixtures/servers.mjs';
import { temporaryLogs } from './logs.ts';

/** A handler that runs until the test lets it answer. */
function heldHandler() {
  let start, answer;
  const started = new Promise((resolve) => (start = resolve));
  const answered = new Promise((resolve) => (answer = resolve));
  return { started, answer, handler: () => (start(), answered) };
}

async function modernServer(handler, serverOptions, clientOptions) {
  const logs = temporaryLogs();
  function factory() {
    const server = newMcpServer('v2', serverOptions);
    withObservability(server, { logDirectory: logs.logDirectory });
    server.registerTool('work', {}, handler);
    return server;
  }
  const url = await listen(statelessHandler('v2', factory));
  return { logs, client: await connectHttp(url, { sdk: 'v2', era: 'modern', ...clientOptions }) };
}

describe.each(['v1', 'v2'])('SDK %s', (sdk) => {
  test('a throw is logged with its code and stack, also from a replaced handler', async () => {
    const { client, server, logs } = await observedServer({}, {}, sdk);
    server
      .registerTool('open', {}, () => say('fine'))
      .update({
        callback: function openIndex() {
          throw Object.assign(new Error('Locked'), { code: 'EBUSY' });
        },
      });
    expect(await call(client, 'open')).toEqual({ ...say('Locked'), isError: true });
    expect(logs.calls()).toMatchObject([
      { success: false, errorCode: 'EBUSY', errorDetail: expect.stringContaining('openIndex') },
    ]);
  });

  test('a cancelled call is logged once, though its handler still answers', async () => {
    const { handler, started, answer } = heldHandler();
    const { client, logs } = await observedServer({}, { work: handler }, sdk);
    const abort = new AbortController();
    const pending = call(client, 'work', {}, undefined, { signal: abort.signal });
    await started;
    abort.abort('The user left');
    await expect(pending).rejects.toThrow();
    answer(say('late'));
    await call(client, 'ping');

    expect(logs.calls()).toMatchObject([
      { outcome: 'cancelled', errorMessage: 'The user left' },
      { toolName: 'ping' },
    ]);
  });

  test('a call that is open when the connection closes is unanswered', async () => {
    const { handler, started } = heldHandler();
    const { client, logs } = await observedServer({}, { work: handler }, sdk);
    const pending = call(client, 'work');
    await started;
    await client.close();
    await expect(pending).rejects.toThrow();

    expect(logs.calls()).toMatchObject([{ toolName: 'work', success: false, outcome: 'unanswered' }]);
  });
});

test('a modern HTTP client cancels by hanging up', async () => {
  const { handler, started } = heldHandler();
  const { client, logs } = await modernServer(handler);
  const abort = new AbortController();
  const pending = call(client, 'work', {}, { signal: abort.signal });
  await started;
  abort.abort();
  await expect(pending).rejects.toThrow();

  await expect.poll(logs.calls).toMatchObject([{ outcome: 'cancelled' }]);
});

test('a round that asks for input is logged as such, and so is the repeated call', async () => {
  const handler = ({ mcpReq }) =>
    mcpReq.requestState() ? say('done') : inputRequired({ requestState: 'asked' });
  const { client, logs } = await modernServer(handler);
  await call(client, 'work');

  expect(logs.calls()).toMatchObject([{ success: true, outcome: 'input_required' }, { response: 'done' }]);
});

describe('a modern task is logged with its outcome, which another server object delivers', () => {
  test.each([
    ['completed', (store, id) => store.handle(id).complete(say('done')), { success: true, response: 'done' }],
    [
      'failed',
      (store, id) => store.handle(id).fail({ code: -32603, message: 'No' }),
      { success: false, errorMessage: 'No' },
    ],
    ['cancelled', (_, id, tasks) => tasks.cancel(id), { outcome: 'cancelled' }],
  ])('%s', async (_, end, expected) => {
    const store = new InMemoryTaskStore();
    const extension = new TasksExtension(store);
    const tasks = new TasksClientExtension();
    const handler = (context) => extension.create(context);
    const { logs } = await modernServer(handler, { extensions: [extension] }, { extensions: [tasks] });

    const { taskId } = (await tasks.callTool({ name: 'work' })).task;
    await tasks.get(taskId);
    expect(logs.calls()).toEqual([]);
    await end(store, taskId, tasks);
    await tasks.get(taskId);
    await tasks.get(taskId);
    expect(logs.calls()).toMatchObject([{ toolName: 'work', ...expected }]);
  });
});

test('a legacy task is logged when its result is fetched, or else when the connection closes', async () => {
  const logs = temporaryLogs();
  const taskStore = new TaskStoreV1();
  onTestFinished(() => taskStore.cleanup());
  const server = newMcpServer('v1', {
    taskStore,
    capabilities: { tasks: { requests: { tools: { call: {} } } } },
  });
  withObservability(server, { logDirectory: logs.logDirectory });
  const createTask = async (extra) => ({ task: await extra.taskStore.createTask({}) });
  server.experimental.tasks.registerToolTask(
    'work',
    { execution: { taskSupport: 'required' } },
    { createTask },
  );
  const client = await connectInMemory(server);
  const start = () =>
    client.request({ method: 'tools/call', params: { name: 'work', task: {} } }, CreateTaskResultSchema);

  const [{ task }] = [await start(), await start()];
  await taskStore.storeTaskResult(task.taskId, 'completed', say('done'));
  await client.experimental.tasks.getTask(task.taskId);
  expect(logs.calls()).toEqual([]);
  await client.experimental.tasks.getTaskResult(task.taskId, CallToolResultSchema);
  await client.close();

  expect(logs.calls()).toMatchObject([{ success: true, response: 'done' }, { outcome: 'unanswered' }]);
});

test('close logs the open calls, and the server goes on without a log', async () => {
  const { handler, started, answer } = heldHandler();
  const { client, logs, observability } = await observedServer({}, { work: handler });
  const pending = call(client, 'work');
  await started;
  await observability.close();
  answer(say('done'));

  expect([await pending, await call(client, 'ping')]).toEqual([say('done'), say('pong')]);
  expect(logs.calls()).toMatchObject([{ toolName: 'work', outcome: 'unanswered' }]);
  expect(observability.isEnabled).toBe(false);
});
