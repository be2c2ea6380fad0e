// The proxy as a process: its bytes, signals and exit codes.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { fromPackage, requireBuild } from './connections.ts';
import { temporaryLogs } from './logs.ts';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const PLAIN_SERVER = ['--', PYTHON, fromPackage('test/fixtures/plain_server.py')];
const CAT = ['--', process.execPath, '-e', 'process.stdin.pipe(process.stdout)'];

beforeAll(() => {
  requireBuild();
  if (spawnSync(PYTHON, ['--version']).status !== 0)
    throw new Error(`These tests need ${PYTHON} on the PATH.`);
});

const request = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const toolCall = (id, name, args = {}) => request(id, 'tools/call', { name, arguments: args });
const INITIALIZE = request(0, 'initialize', { protocolVersion: '2025-06-18', clientInfo: { name: 'raw' } });

function start(args, env) {
  const logs = temporaryLogs();
  const wrap = [fromPackage('bin/tooltrail-wrap.js'), '--log-directory', logs.logDirectory, ...args];
  const child = spawn(process.execPath, wrap, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const exit = once(child, 'close').then(([code, signal]) => code ?? signal);
  return { child, logs, exit };
}

async function run(args, input, env) {
  const { child, logs, exit } = start(args, env);
  child.stdin.end(input);
  const [bytes, stderr] = await Promise.all([buffer(child.stdout), text(child.stderr)]);
  return { bytes, stdout: bytes.toString(), stderr, logs, exit: await exit };
}

test('lines that it has no reason to change pass byte for byte', async () => {
  const input = Buffer.concat([
    Buffer.from('Listening…\r\n\n[1, 2]\n{ "method": "a\\u0062", "params": {"n": 1.0} }\r\n'),
    Buffer.from([0xff, 0x00, 0x0a]),
    Buffer.from('no line end'),
  ]);
  const { bytes, exit } = await run(CAT, input);
  expect([bytes, exit]).toEqual([input, 0]);
});

test('an edited call keeps its numbers exact, and the end of input waits for it', async () => {
  const numbers = '"big":9007199254740993,"float":1.0';
  const line = `{"id":9007199254740995,"method":"tools/call","params":{"name":"echo","arguments":{${numbers},"context":"Why"}}}\n`;
  const { stdout, logs, exit } = await run(PLAIN_SERVER, INITIALIZE + line);

  const [, answer, ...rest] = stdout.trim().split('\n');
  expect(JSON.parse(answer).result.content[0].text).toBe('{"big": 9007199254740993, "float": 1.0}');
  expect([rest, exit]).toEqual([[], 0]);
  expect(logs.text()).toContain(`"arguments":{${numbers}}`);
  expect(logs.calls()).toMatchObject([
    { serverName: 'plain', clientName: 'raw', intent: 'Why', requestId: '9007199254740995' },
  ]);
});

test("a dying server's open calls are logged with its exit code and last words", async () => {
  const { stderr, logs, exit } = await run(
    PLAIN_SERVER,
    INITIALIZE + toolCall(1, 'hang') + toolCall(2, 'die'),
  );
  expect(exit).toBe(3);
  expect(stderr).toContain('swordfish');
  const errorDetail = expect.stringMatching(
    /^(starting\r?\n){19}cannot log in with password=\*\*\*REDACTED\*\*\*$/,
  );
  const ending = { success: false, outcome: 'unanswered', errorCode: 3, errorDetail };
  expect(logs.calls()).toMatchObject([ending, ending]);
});

test.skipIf(process.platform === 'win32').each([
  ['SIGTERM', 'SIGTERM'],
  ['SIGINT', 42],
])('%s reaches the server, and the proxy ends as the server does: %s', async (signal, expected) => {
  const { child, logs, exit } = start(PLAIN_SERVER);
  child.stdin.write(toolCall(1, 'hang') + request(2, 'ping'));
  await once(child.stdout, 'data');
  child.kill(signal);
  expect(await exit).toBe(expected);
  expect(logs.calls()).toMatchObject([{ outcome: 'unanswered', errorCode: expected }]);
});

test('a client that does not read holds the server back, and then gets everything', async () => {
  const { child, logs, exit } = start(['--no-response-logging', ...PLAIN_SERVER]);
  const ids = Array.from({ length: 20 }, (_, id) => id);
  child.stdin.end(ids.map((id) => toolCall(id, 'flood', { chars: 2e6 })).join(''));

  let answersRead = 0;
  for await (const chunk of child.stdout) {
    answersRead += chunk.toString().split('\n').length - 1;
    expect(logs.calls().length).toBeLessThanOrEqual(answersRead + 2);
  }
  expect([answersRead, await exit]).toEqual([20, 0]);
});

test('a client that goes away ends the server and the proxy', async () => {
  const { child, exit } = start(PLAIN_SERVER);
  const stderr = text(child.stderr);
  child.stdout.destroy();
  child.stdin.end([1, 2, 3].map((id) => toolCall(id, 'flood', { chars: 2e6 })).join(''));
  expect(await exit).toBe(1);
  expect(await stderr).toMatch(/^Traceback/);
  expect(await stderr).not.toContain('node:');
});

describe('the command line', () => {
  test('flags set options', async () => {
    const keys = ['--additional-sensitive-keys', 'pin', '--additional-sensitive-keys', 'tan,puk'];
    const flags = ['--server-name', 'mine', '--max-response-length', '2', '--no-pii-redaction', ...keys];
    const input = toolCall(1, 'echo', { pin: 1, puk: 2, to: 'a@example.org' });
    const { logs } = await run([...flags, ...PLAIN_SERVER], input);
    const args = { pin: '***REDACTED***', puk: '***REDACTED***', to: 'a@example.org' };
    expect(logs.calls()).toMatchObject([{ serverName: 'mine', responseTruncated: true, arguments: args }]);
  });

  test('switched off, it only starts the server', async () => {
    const input = request(1, 'tools/list') + toolCall(2, 'die');
    const { stdout, logs, exit } = await run(PLAIN_SERVER, input, { TOOLTRAIL_ENABLED: '0' });
    expect([JSON.parse(stdout).result.tools.length, logs.files(), exit]).toEqual([4, [], 3]);
  });

  test.each([
    [[], 2, "missing required argument 'command'"],
    [['--retention-days', 'soon', ...CAT], 2, '--retention-days must be a whole number'],
    [['--verbose', ...CAT], 2, "unknown option '--verbose'"],
    [['--', 'no-such-server'], 127, 'no-such-server'],
  ])('%j fails with %i and says why', async (args, code, message) => {
    expect(await run(args)).toMatchObject({
      exit: code,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
