import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { withObservability } from '../src/index.ts';
import {
  call,
  connectHttp,
  listen,
  observedServer,
  statefulHandler,
  statelessHandler,
} from './connections.ts';
import { say, SERVERS } from './fixtures/servers.mjs';
import { temporaryLogs } from './logs.ts';

const USERS = ['user-a', 'user-b', 'user-c', 'user-d'];

describe.each([
  ['v1', 'legacy', statefulHandler],
  ['v1', 'legacy', statelessHandler],
  ['v2', 'legacy', statefulHandler],
  ['v2', 'modern', statelessHandler],
])('SDK %s, %s era, %o', (sdk, era, handlerFor) => {
  test('concurrent users are identified from auth and headers, and stay apart', async () => {
    const logs = temporaryLogs();
    const identify = async ({ authInfo, headers }) => ({
      userId: authInfo.clientId,
      sessionId: headers['x-conversation'],
    });
    const observe = (server) => withObservability(server, { logDirectory: logs.logDirectory, identify });
    const handler = handlerFor(sdk, () => SERVERS.highLevel(sdk, observe));
    const url = await listen((request, response) => {
      request.auth = { token: 'not-for-logs', clientId: request.headers['x-user'], scopes: [] };
      return handler(request, response);
    });

    await Promise.all(
      USERS.map(async (name) => {
        const headers = { 'X-User': name, 'X-Conversation': `of-${name}`, 'X-Other': 'not-for-logs' };
        const client = await connectHttp(url, { sdk, era, name, headers });
        await Promise.all([1, 2, 3].map(() => call(client, 'echo', { text: name, context: name })));
      }),
    );

    expect(logs.calls()).toHaveLength(12);
    for (const { arguments: args, ...record } of logs.calls()) {
      expect(record).toMatchObject({ userId: args.text, sessionId: `of-${args.text}`, intent: args.text });
      expect([args.text, undefined]).toContain(record.clientName);
    }
    expect(logs.text()).not.toContain('not-for-logs');
  });
});

test('a synchronous identify may name the user alone', async () => {
  const { client, logs } = await observedServer({
    identify: ({ toolName }) => ({ userId: `caller of ${toolName}` }),
  });
  await call(client, 'ping');
  expect(logs.calls()[0].userId).toBe('caller of ping');
  expect(logs.calls()[0]).not.toHaveProperty('sessionId');
});

test('the handler does not wait for identify, but the answer does', async () => {
  let name;
  const identify = () => new Promise((resolve) => (name = resolve));
  function work() {
    void setImmediate().then(() => name({ userId: 'late' }));
    return say('done');
  }
  const { client, logs } = await observedServer({ identify }, { work });
  await call(client, 'work');
  expect(logs.calls()).toMatchObject([{ userId: 'late' }]);
});

test('a call that waits behind another keeps its own async context', async () => {
  const user = new AsyncLocalStorage();
  const { client } = await observedServer({}, { whoami: () => say(user.getStore()) });
  const answers = USERS.map((name) => user.run(name, () => call(client, 'whoami', { context: 'Checking' })));
  expect(await Promise.all(answers)).toEqual(USERS.map(say));
});
