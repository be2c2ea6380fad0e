import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '@test/cli.ts';
import { useTempHome } from '@test/home.ts';
import { callsTo, FIXTURES, linesOf, logFolder, write } from '@test/logs.ts';
import { openViewer } from '@test/viewer.ts';

const toolsIn = ({ stdout }) => linesOf(stdout).map((line) => JSON.parse(line).toolName);
const inFolders = (length) =>
  logFolder(Object.fromEntries(Array.from({ length }, (_, day) => [`${day}/a.jsonl`, callsTo('old')])));

const PRINT_PEAK = `process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;
const SMALL_HEAP = '--max-old-space-size=96';

test('a 200 MB line and 100,000 levels are refused under a memory cap, and the next line is read', async () => {
  const env = { NODE_OPTIONS: `${SMALL_HEAP} --import="data:text/javascript,${PRINT_PEAK}"` };
  const check = async (logs) => {
    const { stdout, stderr } = await runCli(['check', '--json', '--path', logs], { env });
    return { ...JSON.parse(stdout), peakKilobytes: Number(/peak (\d+)/.exec(stderr)[1]) };
  };
  const ordinary = await check(logFolder({ 'a.jsonl': callsTo('one') }));

  const file = write(join(logFolder(), 'a.jsonl'), '{"response":"');
  for (let megabytes = 0; megabytes < 200; megabytes++) appendFileSync(file, Buffer.alloc(1e6, 'x'));
  appendFileSync(file, `"}\n${callsTo('one')}${'{"a":'.repeat(1e5)}1${'}'.repeat(1e5)}\n${callsTo('two')}`);
  const { records, problems, peakKilobytes } = await check(file);
  expect(records).toBe(2);
  expect(problems).toMatchObject([
    { line: 1, cause: expect.stringContaining('64 MiB') },
    { line: 3, cause: expect.stringContaining('200 levels') },
  ]);
  expect(peakKilobytes - ordinary.peakKilobytes).toBeLessThan(100_000);
});

test('a file that crashes its reader is one problem, and is read again once it has changed', async () => {
  const logs = logFolder({
    'a.jsonl': callsTo('one'),
    'b.jsonl': callsTo('out-of-memory'),
    'c.jsonl': callsTo('two'),
  });
  const env = {
    NODE_OPTIONS: `${SMALL_HEAP} --require ${JSON.stringify(join(FIXTURES, 'greedy-parser.cjs'))}`,
  };
  const { output } = startCli(['query', '--follow', '--path', logs], { env });
  await expect.poll(() => toolsIn(output)).toEqual(['one', 'two']);
  expect(output.stderr).toMatch(/b\.jsonl: .*crashed/);
  write(join(logs, 'b.jsonl'), callsTo('three'));
  await expect.poll(() => toolsIn(output)).toEqual(['one', 'two', 'three']);
});

describe.runIf(process.platform === 'linux')('under the limits of the system', () => {
  test('a read-only cache folder gives a warning and the right answer', async () => {
    const cache = join(useTempHome(), 'tooltrail', 'index');
    mkdirSync(cache, { recursive: true });
    chmodSync(cache, 0o500);
    const result = await runCli(['query', '--path', inFolders(2)], { obeyPermissions: true });
    expect(toolsIn(result)).toEqual(['old', 'old']);
    expect(result.stderr).toMatch(/index cannot be kept.*Permission was denied/);
  });

  // A limit on the size of files fails writes as a full disk does, and needs no privileges.
  test.each([
    ['a batch', 100],
    ["the index's own log", 3000],
  ])('with no room for %s it says so, and catches up when there is', async (_, bytes) => {
    const logs = logFolder({ 'a.jsonl': callsTo('one') });
    const viewer = await openViewer([logs], { live: true });
    const limitFiles = (size) => execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${size}:`]);
    onTestFinished(() => void limitFiles('unlimited'));
    limitFiles(bytes);
    const append = ['--fsize=unlimited', 'tee', '-a', join(logs, 'a.jsonl')];
    execFileSync('prlimit', append, { input: callsTo('two') });
    const warnings = async () => (await viewer.status()).warnings;
    await expect.poll(warnings).toEqual([expect.stringMatching(/index cannot be updated.*too large/i)]);
    expect(await viewer.tools()).toEqual(['one']);

    limitFiles('unlimited');
    await expect.poll(() => viewer.tools()).toEqual(['one', 'two']);
    expect(await warnings()).toEqual([]);
    const cached = readdirSync(join(useTempHome(), 'tooltrail', 'index'), { recursive: true });
    expect(cached.filter((name) => name.endsWith('.parquet'))).toEqual([]);
  });

  test('the cache folder may be deleted while the viewer runs', async () => {
    const logs = logFolder({ 'a.jsonl': callsTo('one') });
    const viewer = await openViewer([logs], { live: true });
    rmSync(join(useTempHome(), 'tooltrail', 'index'), { recursive: true });
    appendFileSync(join(logs, 'a.jsonl'), callsTo('two'));
    await expect.poll(() => viewer.tools()).toEqual(['one', 'two']);
  });

  async function followNewLines(folders, through) {
    const logs = inFolders(folders);
    const { output } = startCli(['query', '--follow', '--path', logs], { through });
    await expect.poll(() => linesOf(output.stdout)).toHaveLength(folders);
    appendFileSync(join(logs, '0/a.jsonl'), callsTo('appended'));
    write(join(logs, 'new/a.jsonl'), callsTo('created'));
    await expect.poll(() => toolsIn(output).slice(folders).sort()).toEqual(['appended', 'created']);
    return output;
  }

  test('256 descriptors are enough for 600 files in as many folders', async () => {
    expect((await followNewLines(600, ['prlimit', '--nofile=256'])).stderr).toBe('');
  });

  // The limit is lowered inside a namespace of the viewer's own, which not every system lets a user create.
  const fewWatches = [
    'unshare',
    '-Ur',
    'sh',
    '-c',
    'echo 3 >/proc/sys/user/max_inotify_watches && exec "$@"',
    '-',
  ];
  const mayLimitWatches = spawnSync(fewWatches[0], [...fewWatches.slice(1), 'true']).status === 0;
  test.runIf(mayLimitWatches)('a watcher at its limit says so, and new lines still show', async () => {
    const output = await followNewLines(10, fewWatches);
    await expect.poll(() => output.stderr).toContain('limit on watched folders');
  });
});
