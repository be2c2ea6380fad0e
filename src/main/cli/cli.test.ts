import { once } from 'node:events';
import { appendFileSync, chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '@test/cli.ts';
import { call, callsTo, jsonl, linesIn, linesOf, logFolder, SAMPLES, tempFolder } from '@test/logs.ts';

const SAMPLE = join(SAMPLES, 'dotnet/logs');
const query = (...args) => runCli(['query', '-p', SAMPLE, ...args]);
const onPosix = test.skipIf(process.platform === 'win32');

test('query prints JSONL into a pipe, and --limit keeps the newest', async () => {
  const { code, stdout, stderr } = await query();
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(linesOf(stdout).sort()).toEqual(linesIn(SAMPLE).sort());
  expect(linesOf((await query('--limit', '3')).stdout)).toEqual(linesOf(stdout).slice(-3));
});

test('query counts, over several words and paths', async () => {
  expect((await query('--count', 'server:StockRoom', 'is:failed duration>100ms')).stdout).toBe('1\n');
  expect((await query('--count', '-p', join(SAMPLES, 'dotnet-1.0.0/logs'), '--', '-is:call')).stdout).toBe(
    '9\n',
  );
  expect(await query('no-such-word')).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('times without an offset are local', async () => {
  const logs = logFolder({ 'a.jsonl': jsonl(call({ timestamp: '2026-09-14T20:00:00Z' })) });
  const args = ['query', '-p', logs, '--format', 'table', 'since:2026-09-15'];
  expect((await runCli(args, { env: { TZ: 'Asia/Tokyo' } })).stdout).toContain('2026-09-15 05:00:00.000');
  expect(linesOf((await runCli(args, { env: { TZ: 'UTC' } })).stdout)).toHaveLength(1);
});

test('the columns of a table fit long names', async () => {
  const logs = logFolder({
    'a.jsonl': jsonl(
      call({ serverName: 'secure-filesystem-server', toolName: 'x1' }),
      call({ toolName: 'x2' }),
    ),
  });
  const [header, ...rows] = linesOf((await runCli(['query', '-p', logs, '--format', 'table'])).stdout);
  expect(rows.map((row) => row.slice(header.indexOf('TOOL')).slice(0, 2))).toEqual(['x1', 'x2']);
});

test('--out writes a file, and warns inside a watched folder', async () => {
  const csv = join(tempFolder(), 'out.csv');
  expect(await query('is:feedback', '--out', csv)).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(readFileSync(csv, 'utf8')).toContain('"Größe wird falsch sortiert"');
  const logs = logFolder({ 'a.jsonl': callsTo('a') });
  expect((await runCli(['query', '-p', logs, '--out', join(logs, 'out.jsonl')])).stderr).toContain(
    'watched folder',
  );
});

test.each([
  [['duration>fast'], 'ms, s, m or h'],
  [['--limit', 'few'], 'whole number'],
  [['--format', 'xml'], 'jsonl'],
  [['--count', '--follow'], 'cannot be used with'],
  [['--format', 'table', '--out', 'table.txt'], 'use > FILE'],
  [['--wrong'], 'unknown option'],
])('query %j is a wrong call', async (args, message) => {
  expect(await query(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each(['', 'serve', 'query', 'check', 'stats', 'triage', 'triage set', 'forward', 'mcp'])(
  'the help of "tooltrail %s" has examples',
  async (command) => {
    const { code, stdout } = await runCli(`${command} --help`.trim().split(' '));
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^Examples?:\n.*tooltrail/m) });
  },
);

test('a mistyped command is a wrong call, a mistyped key gets a hint, and a missing path fails', async () => {
  expect(await runCli(['qeury'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('neither a command'),
  });
  expect(await query('--count', 'sever:x')).toEqual({
    code: 0,
    stdout: '0\n',
    stderr: expect.stringContaining('server:'),
  });
  const missing = await runCli(['query', '-p', join(tempFolder(), 'missing')]);
  expect(missing).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('does not exist') });
});

test('no log text reaches the terminal as an escape', async () => {
  const evil = '\x1b]0;title\x07\x9b2J\r\n\u202e';
  const logs = logFolder({
    'a.jsonl': `${jsonl(call({ serverName: evil, arguments: { evil } }))}{"a":${evil}\n`,
  });
  for (const args of [['query', '--format', 'table'], ['check'], ['check', '--json']]) {
    const { stdout, stderr } = await runCli([...args, '-p', logs]);
    expect(stdout).toContain('\\u001b');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test('a reader that closes the pipe ends the command quietly', async () => {
  const large = Array.from({ length: 200 }, () => call({ response: 'x'.repeat(50_000) }));
  const { child, ended } = startCli(['query', '-p', logFolder({ 'a.jsonl': jsonl(...large) })]);
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

onPosix('--follow prints each new match once, and ends on Ctrl+C', async () => {
  const logs = logFolder({ 'a.jsonl': callsTo('hit1', 'hit2') });
  const { child, output, ended } = startCli(['query', '-p', logs, '--follow', '--limit', '1', 'hit']);
  const prints = (...tools) =>
    expect.poll(() => linesOf(output.stdout).map((line) => JSON.parse(line).toolName)).toEqual(tools);
  await prints('hit2');
  appendFileSync(join(logs, 'a.jsonl'), callsTo('miss', 'hit3').trimEnd());
  await prints('hit2', 'hit3');
  appendFileSync(join(logs, 'a.jsonl'), `\n${callsTo('hit4', 'hit5')}`);
  await prints('hit2', 'hit3', 'hit4', 'hit5');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('check lists problems and exits with 1, while query warns and goes on', async () => {
  expect(await runCli(['check', '-p', SAMPLE])).toEqual({
    code: 0,
    stdout: '10 files, 68 records, 0 problems\n',
    stderr: '',
  });
  const logs = logFolder({ 'a.jsonl': `${callsTo('a')}oops\n` });
  const { code, stdout } = await runCli(['check', '--json', '-p', logs]);
  expect({ code, ...JSON.parse(stdout) }).toEqual({
    code: 1,
    files: 1,
    records: 1,
    problems: [{ file: join(logs, 'a.jsonl'), line: 2, cause: 'The line is not a JSON object.' }],
  });
  expect(await runCli(['query', '--count', '-p', logs])).toEqual({
    code: 0,
    stdout: '1\n',
    stderr: expect.stringContaining('a.jsonl:2'),
  });
});

onPosix('what cannot be read is named, and the rest is shown', async () => {
  const logs = logFolder({ 'a.jsonl': callsTo('a'), 'b.jsonl': callsTo('b'), 'shut/c.jsonl': callsTo('c') });
  const run = () => runCli(['query', '-p', logs], { obeyPermissions: true });
  expect(linesOf((await run()).stdout)).toHaveLength(3);
  const shut = [join(logs, 'b.jsonl'), join(logs, 'shut')];
  for (const path of shut) chmodSync(path, 0);
  const { stdout, stderr } = await run();
  for (const path of shut) chmodSync(path, 0o700);
  expect(linesOf(stdout)).toHaveLength(1);
  expect(linesOf(stderr)).toEqual(
    shut.map((path) => expect.stringMatching(`${path}: .*Permission was denied`)),
  );
  expect(linesOf((await run()).stdout)).toHaveLength(3);
});

onPosix('a named file that cannot be read fails the command', async () => {
  const file = join(logFolder({ 'a.jsonl': callsTo('a') }), 'a.jsonl');
  chmodSync(file, 0);
  expect(await runCli(['query', '--count', '-p', file], { obeyPermissions: true })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Permission was denied'),
  });
});

onPosix('a file that becomes unreadable is tried again, and not taken for deleted', async () => {
  const logs = logFolder({ 'a.jsonl': callsTo('a') });
  const file = join(logs, 'a.jsonl');
  const { output } = startCli(['query', '-p', logs, '--follow'], { obeyPermissions: true });
  await expect.poll(() => linesOf(output.stdout)).toHaveLength(1);
  chmodSync(file, 0o200);
  appendFileSync(file, callsTo('b'));
  await expect.poll(() => output.stderr).toContain('new problem');
  chmodSync(file, 0o600);
  await expect.poll(() => output.stdout).toBe(readFileSync(file, 'utf8'));
});
