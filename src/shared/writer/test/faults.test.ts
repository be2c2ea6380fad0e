import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { call, connectStdio, fromPackage, observedServer } from './connections.ts';
import { say } from './fixtures/servers.mjs';
import { temporaryFolder, temporaryLogs } from './logs.ts';

const STDIO_SERVER = [fromPackage('test/fixtures/stdio-server.mjs'), 'v1', 'highLevel'];

function throwing(value) {
  throw new Error(`Cannot handle ${value}`);
}

/** Two calls both get their normal answer, and cause one warning between them. */
async function expectOneWarning({ client, warnings }, code, args) {
  expect([await call(client, 'ping', args), await call(client, 'ping', args)]).toEqual([
    say('pong'),
    say('pong'),
  ]);
  expect(warnings.map((warning) => warning.code)).toEqual([code]);
}

test.skipIf(!existsSync('/dev/full'))(
  'on a full disk calls go on, and logging resumes afterwards',
  async () => {
    const observed = await observedServer();
    const file = observed.observability.currentLogFilePath;
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync('/dev/full', file);
    await expectOneWarning(observed, 'TOOLTRAIL_WRITE_FAILED');
    expect(observed.warnings[0].message).toContain('no space left');
    expect(observed.observability.snapshot()).toMatchObject({ calls: 2, lostRecords: 2 });

    rmSync(file);
    writeFileSync(file, '{"half":');
    await call(observed.client, 'ping');
    expect(JSON.parse(observed.logs.text().split('\n')[1])).toMatchObject({ response: 'pong' });
  },
);

test('an unwritable folder causes one line on stderr, and none on stdout', async () => {
  const notAFolder = join(temporaryFolder(), 'file');
  writeFileSync(notAFolder, '');
  const client = await connectStdio(STDIO_SERVER, { TOOLTRAIL_LOG_DIRECTORY: notAFolder });
  const strayOutput = [];
  client.onerror = (error) => strayOutput.push(error);
  const stderr = text(client.transport.stderr);
  for (const word of ['a', 'b']) {
    expect(await call(client, 'echo', { text: word })).toEqual(say(`{"text":"${word}"}`));
  }
  await client.close();

  expect(await stderr).toMatch(/^Tooltrail: A record could not be written\..*\n$/);
  expect(await stderr).toContain(notAFolder);
  expect(strayOutput).toEqual([]);
});

test.each([
  ['throws', throwing, 'TOOLTRAIL_IDENTIFY_FAILED'],
  ['rejects', async () => throwing(), 'TOOLTRAIL_IDENTIFY_FAILED'],
  ['hangs', () => new Promise(() => {}), 'TOOLTRAIL_IDENTIFY_SLOW'],
])('when identify %s, calls are logged without a user', async (_, identify, code) => {
  const observed = await observedServer({ identify });
  await expectOneWarning(observed, code);
  expect(observed.logs.calls().map((record) => record.userId)).toEqual([undefined, undefined]);
});

test.each([
  ['throws', throwing],
  ['returns nothing', () => {}],
  ['is async', async (value) => throwing(value)],
])('when redact %s, the text is withheld', async (_, redact) => {
  const observed = await observedServer({ redact });
  await expectOneWarning(observed, 'TOOLTRAIL_REDACT_FAILED', { note: 'private' });
  expect(observed.logs.calls()).toHaveLength(2);
  expect(observed.logs.text() + observed.warnings[0].message).not.toMatch(/private|pong/);
});

describe('arguments that cannot be logged whole', () => {
  const circular = { password: 'swordfish' };
  circular.self = circular;
  const deep = JSON.parse(`${'['.repeat(2000)}${']'.repeat(2000)}`);

  test.each([
    ['circular', circular, '"self":"[omitted: circular]"'],
    ['deep', deep, '["[omitted: nested too deeply]"]'],
    ['long', 'swordfish'.repeat(1e6), '"[omitted: 9000000 chars]"'],
    ['wide', Array(1e6).fill(0), ' more items]"]'],
  ])('%s', async (_, value, note) => {
    const observed = await observedServer();
    await expectOneWarning(observed, 'TOOLTRAIL_ARGUMENTS_OMITTED', { id: 7, value });
    expect(observed.logs.calls().map((record) => record.arguments.id)).toEqual([7, 7]);
    expect(observed.logs.text()).toContain(note);
    expect(observed.logs.text()).not.toContain('swordfish');
  });
});

test('an enormous response reaches the client whole, and the log in part', async () => {
  const result = say(`Bearer ${'a1'.repeat(5e6)} ${'x'.repeat(9e6)}`);
  const { client, logs } = await observedServer({}, { dump: () => result });
  expect(await call(client, 'dump')).toEqual(result);
  const [{ response, ...record }] = logs.calls();
  expect(record).toMatchObject({ responseLength: 19_000_008, responseTruncated: true });
  expect(response.slice(0, 23)).toBe('Bearer ***REDACTED*** x');
});

test('after SIGKILL, every call whose answer arrived is in the file', async () => {
  const logs = temporaryLogs();
  const client = await connectStdio(STDIO_SERVER, { TOOLTRAIL_LOG_DIRECTORY: logs.logDirectory });
  const answered = [];
  async function callUntilKilled(lane) {
    for (let n = 0; ; n++) {
      await call(client, 'echo', { text: `${lane}-${n}` });
      if (answered.push(`${lane}-${n}`) === 200) process.kill(client.transport.pid, 'SIGKILL');
    }
  }
  await Promise.allSettled(['a', 'b', 'c', 'd'].map(callUntilKilled));

  expect(answered.length).toBeGreaterThanOrEqual(200);
  expect(logs.calls().map((record) => record.arguments.text)).toEqual(expect.arrayContaining(answered));
});

test('a call that is open when the process exits is unanswered', async () => {
  const logs = temporaryLogs();
  const env = { TOOLTRAIL_LOG_DIRECTORY: logs.logDirectory, WITH_HANGING_TOOL: 'yes' };
  const client = await connectStdio(STDIO_SERVER, env);
  const pending = call(client, 'hang').catch(() => 'closed');
  await call(client, 'refuse');
  await client.close();

  expect(await pending).toBe('closed');
  expect(logs.calls()[1]).toMatchObject({ toolName: 'hang', outcome: 'unanswered' });
});
