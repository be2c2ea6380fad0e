import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  call,
  connectHttp,
  connectInMemory,
  connectStdio,
} from '../../../src/shared/writer/test/connections.ts';
import { temporaryLogs } from '../../../src/shared/writer/test/logs.ts';
import { createSandbox } from '../src/server.ts';
import { HOUR, isoTime } from '../src/world/model.ts';
import { createWorld } from '../src/world/world.ts';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));

const askerOf = (client) => async (tool, args) => (await call(client, tool, args)).structuredContent;
const askAt = async (now) =>
  askerOf(await connectInMemory(createSandbox(createWorld(now), { writer: { enabled: false } })));

test('on stdio, the suggested steps alone lead to the certificate, and a wrong name is corrected', async () => {
  const logs = temporaryLogs();
  const ask = askerOf(await connectStdio([MAIN], { TOOLTRAIL_LOG_DIRECTORY: logs.logDirectory }));
  let answer = await ask('get_service_health');
  expect(answer.summary).toMatch(/, auth is down and gateway is degraded\.$/);
  for (let step = 0; step < 3; step++) {
    expect(JSON.stringify(answer)).not.toContain('certificate');
    const [, tool, args] = /^Call (\w+) with (\{.*\})/.exec(answer.suggested_next_steps[0]);
    answer = await ask(tool, JSON.parse(args));
  }
  expect(answer.summary).toMatch(/starts on auth .* TLS certificate .* has expired/);

  expect((await ask('get_service_health', { service: 'checkout-svc' })).diagnostics.errors).toMatchObject([
    { code: 'unknown_value', parameter: 'service', closest_matches: ['checkout', 'checkout-v2'] },
  ]);
  expect(logs.calls().map(({ isErrorResult }) => isErrorResult)).toEqual([false, false, false, false, true]);
});

test('on HTTP, it answers a real client and a bare POST, and no other site', async () => {
  const logs = temporaryLogs();
  const child = spawn(process.execPath, [MAIN, '--http', '--port', '0'], {
    env: { TOOLTRAIL_LOG_DIRECTORY: logs.logDirectory },
  });
  onTestFinished(() => void child.kill());
  const url = new URL(/http\S+/.exec(await once(child.stderr, 'data'))[0]);
  const ask = askerOf(await connectHttp(url, { sdk: 'v2', era: 'modern' }));
  expect((await ask('get_service_health')).data).toHaveLength(10);

  const params = { name: 'get_ticket', arguments: { ticketId: 'TCK-1002' } };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const post = (headers) =>
    fetch(url, { method: 'POST', body, headers: { 'Content-Type': 'application/json', ...headers } });
  expect(await (await post()).text()).toContain('Customers cannot log in');
  expect((await post({ Origin: 'https://shop.example' })).status).toBe(403);
  expect(logs.calls().map(({ sessionId }) => sessionId)).toEqual([null, null]);
});

describe.each([0, 2, 4, 15])('started at %i:30 local time', (hour) => {
  const now = new Date(2026, 8, 15, hour, 30).getTime();

  test.each([
    ['TCK-1001', /^The TLS certificate/],
    ['TCK-1003', /^Deployed build/],
    ['TCK-1004', /^A bulk import/],
  ])("%s's trail starts with its cause and lies in the past", async (ticketId, cause) => {
    const { data } = await (await askAt(now))('correlate_incident', { ticketId });
    expect(data[0].message).toMatch(cause);
    expect(data.filter(({ level }) => level === 'ticket')).toHaveLength(1);
    const times = [...data.map(({ time }) => time), isoTime(now)];
    expect(times).toEqual(times.toSorted());
  });
});

test('telemetry looks at two hours, and at more than six only when asked', async () => {
  const now = Date.parse('2026-09-15T12:00:00Z');
  const ask = await askAt(now);
  const diagnose = async (args) => (await ask('query_telemetry', args)).diagnostics;
  expect(await diagnose({ service: 'checkout', level: 'warn' })).toMatchObject({
    status: 'empty',
    applied_defaults: expect.arrayContaining(['from defaulted to "2026-09-15T10:00:00Z" (2 hours earlier).']),
  });
  expect((await diagnose({ from: isoTime(now - 6 * HOUR) })).errors).toEqual([]);
  expect((await diagnose({ from: isoTime(now - 6 * HOUR - 1000) })).errors).toMatchObject([
    { code: 'opt_in_required' },
  ]);
  expect((await diagnose({ from: isoTime(now + HOUR) })).errors).toMatchObject([{ parameter: 'from' }]);
  expect((await diagnose({ scanAllHistory: true, limit: 500 })).truncation).toMatchObject({
    returned: 50,
    total_matched: 200,
    dropped: 150,
  });
});

test('tickets are searched by words and state, and the same on every start', async () => {
  const ask = await askAt(Date.now());
  expect((await ask('search_tickets')).diagnostics.truncation.total_matched).toBe(30);
  expect((await ask('search_tickets', { query: 'LOGIN fails', status: 'open' })).data).toMatchObject([
    { id: 'TCK-1002' },
  ]);
  expect((await ask('search_tickets', { query: 'login', status: 'resolved' })).diagnostics.reason).toContain(
    'rule out all 2',
  );
  expect((await ask('get_ticket', { ticketId: '1002' })).diagnostics.errors[0].closest_matches[0]).toBe(
    'TCK-1002',
  );
  expect(createWorld(0)).toEqual(createWorld(0));
});
