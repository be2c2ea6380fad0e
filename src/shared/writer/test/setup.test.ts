import { expect, test } from 'vitest';
import { addFeedbackTool, FEEDBACK_TOOL_NAME, withObservability } from '../src/index.ts';
import { call, connectInMemory, observedServer, toolNames } from './connections.ts';
import { newMcpServer, say } from './fixtures/servers.mjs';
import { temporaryLogs } from './logs.ts';

function pingServer() {
  const server = newMcpServer('v1');
  server.registerTool('ping', {}, () => say('pong'));
  return server;
}

test('switched off, it changes and writes nothing, and its result is usable', async () => {
  const { client, server, logs, observability } = await observedServer({ enabled: false });
  await call(client, 'ping');
  await observability.flush();
  await observability.close();

  expect(Reflect.ownKeys(server)).toEqual(Reflect.ownKeys(pingServer()));
  expect(await toolNames(client)).toEqual(['ping']);
  expect(logs.files()).toEqual([]);
  expect(observability.snapshot().calls).toBe(0);
  expect(observability).toMatchObject({
    isEnabled: false,
    serverName: 'shop',
    currentLogFilePath: null,
    currentFeedbackLogFilePath: null,
  });
});

test('a second call logs nothing more, even on the inner server', async () => {
  const { client, server, logs, observability } = await observedServer();
  expect(withObservability(server.server, { logDirectory: logs.logDirectory })).toBe(observability);
  await call(client, 'ping');
  expect(logs.calls()).toHaveLength(1);
});

test('a server that is connected already is logged from then on, and after it connects again', async () => {
  const logs = temporaryLogs();
  const server = pingServer();
  const first = await connectInMemory(server);
  withObservability(server, { logDirectory: logs.logDirectory, serverName: 'other', serverVersion: '2' });
  await call(first, 'ping');
  await first.close();
  await call(await connectInMemory(server), 'ping');

  const expected = { serverName: 'other', serverVersion: '2', clientName: 'test-client' };
  expect(logs.calls()).toMatchObject([expected, expected]);
});

test("a throw is also seen through the first SDK's tool method", async () => {
  const { client, server, logs } = await observedServer();
  server.tool('old', 'The older way to register', () => Promise.reject('just text'));
  await call(client, 'old');
  expect(logs.calls()).toMatchObject([{ success: false, errorMessage: 'just text' }]);
});

test('addFeedbackTool adds that tool alone, once', async () => {
  const logs = temporaryLogs();
  const server = pingServer();
  addFeedbackTool(server, { logDirectory: logs.logDirectory });
  addFeedbackTool(server);
  const client = await connectInMemory(server);
  await call(client, 'ping');
  await call(client, FEEDBACK_TOOL_NAME, { feedbackType: 'issue', title: 't', description: 'd' });

  expect(await toolNames(client)).toEqual(['ping', FEEDBACK_TOOL_NAME]);
  expect((await client.listTools()).tools[0].inputSchema.properties).toEqual({});
  expect([logs.calls().length, logs.reports().length]).toEqual([0, 1]);
});

test.each(['before', 'after'])('addFeedbackTool may come %s withObservability', async (when) => {
  const logs = temporaryLogs();
  const server = pingServer();
  if (when === 'before') addFeedbackTool(server);
  withObservability(server, { logDirectory: logs.logDirectory, enableFeedbackTool: false });
  if (when === 'after') addFeedbackTool(server);
  const client = await connectInMemory(server);
  await call(client, 'ping');

  expect(await toolNames(client)).toEqual(['ping', FEEDBACK_TOOL_NAME, 'report_missing']);
  expect(logs.calls()).toHaveLength(1);
});

test('a wrong server or option fails at once', () => {
  expect(() => withObservability({})).toThrow('must be an McpServer or a Server');
  expect(() => withObservability(pingServer(), { retentionDays: -1 })).toThrow('retentionDays');
});
