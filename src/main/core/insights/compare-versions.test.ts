import { expect, test } from 'vitest';
import { call, jsonl, logFolder } from '@test/logs.ts';
import { seededRandom } from '@test/random.ts';
import { openViewer } from '@test/viewer.ts';
import { fisherExact, mannWhitney } from './significance.ts';

function callMaker(seed) {
  const { chance, logNormal } = seededRandom(seed);
  return (toolName, serverVersion, count, { ms = 100, chars = 1000, failing = 0.05, ...fields } = {}) =>
    Array.from({ length: count }, () =>
      call({
        toolName,
        serverVersion,
        durationMs: logNormal(ms),
        responseLength: logNormal(chars),
        isErrorResult: chance(failing),
        ...fields,
      }),
    );
}

async function comparer(records) {
  const viewer = await openViewer([
    logFolder({ 'shop.jsonl': records.map((record) => jsonl(record)).join('') }),
  ]);
  return async (filter = '', versions = undefined) =>
    viewer.calls.compareVersions({ scope: await viewer.scope(filter), versions });
}

test('each planted change is found, and nothing else', async () => {
  const calls = callMaker(1);
  const both = (tool, count, before, after) => [
    ...calls(tool, '1.9.0', count, before),
    ...calls(tool, '1.10.0', count, after),
  ];
  const compare = await comparer([
    ...both('same', 300),
    ...both('slow', 300, {}, { ms: 400 }),
    ...both('quick', 300, {}, { ms: 30 }),
    ...both('broken', 300, {}, { failing: 0.3 }),
    ...both('mended', 300, { failing: 0.3 }, {}),
    ...both('wordy', 300, {}, { chars: 5000 }),
    ...both('terse', 300, {}, { chars: 200 }),
    ...both('slightly_slow', 4000, {}, { ms: 120 }),
    ...both('tiny', 300, { ms: 1 }, { ms: 3 }),
    ...both('rare', 8, {}, { ms: 9000 }),
    ...both('untimed', 100, { durationMs: null }, { ms: 9000 }),
    ...both('fails_at_once', 100, {}, { failing: 1, ms: 1, chars: 10 }),
    ...calls('went', '1.9.0', 50),
    ...calls('came', '1.10.0', 50),
  ]);

  const [{ before, after, tools }] = await compare();
  const byName = Object.fromEntries(tools.map((tool) => [tool.tool, tool]));
  expect([before, after]).toEqual(['1.9.0', '1.10.0']);
  expect(
    Object.fromEntries(
      tools.filter(({ changes }) => changes.length).map(({ tool, changes }) => [tool, changes]),
    ),
  ).toEqual({
    slow: ['slower'],
    quick: ['faster'],
    broken: ['more_failures'],
    mended: ['fewer_failures'],
    wordy: ['larger'],
    terse: ['smaller'],
    fails_at_once: ['more_failures'],
  });
  expect(byName.slightly_slow.verdicts.latency).toBe('steady');
  expect(byName.rare).toMatchObject({ enoughData: false, verdicts: { latency: 'too_few_calls' } });
  expect(byName.untimed).toMatchObject({ enoughData: true, verdicts: { latency: 'too_few_calls' } });
  expect(byName.went).toMatchObject({ before: { calls: 50 }, after: null, enoughData: false });
  expect(byName.came).toMatchObject({ before: null, after: { calls: 50 }, enoughData: false });

  const [backwards] = await compare('tool:slow', { before: '1.10.0', after: '1.9.0' });
  expect(backwards.tools[0].changes).toEqual(['faster']);
});

test('of 400 tools that did not change none is flagged, though many look as if they had', async () => {
  const calls = callMaker(2);
  const tools = Array.from({ length: 400 }, (_, index) => `tool_${index}`);
  const compare = await comparer(
    tools.flatMap((tool) => [...calls(tool, '1.0', 30), ...calls(tool, '1.1', 30)]),
  );

  const [server] = await compare();
  const lookChanged = server.tools.filter(({ before, after }) => after.p50Ms >= 1.5 * before.p50Ms);
  expect(lookChanged.length).toBeGreaterThan(20);
  expect(new Set(lookChanged.map(({ verdicts }) => verdicts.latency))).toEqual(new Set(['too_few_calls']));
  expect(server.tools.flatMap(({ changes }) => changes)).toEqual([]);
});

test('the evidence that suffices for one tool does not for one among many', async () => {
  const calls = callMaker(3);
  const ramp = (serverVersion, from) =>
    Array.from({ length: 20 }, (_, index) => call({ serverVersion, durationMs: from + 10 * index }));
  const others = Array.from({ length: 30 }, (_, index) => `other_${index}`);
  // U is 315.5 of 400, which makes p about 0.002.
  const compare = await comparer([
    ...ramp('1', 10),
    ...ramp('2', 80),
    ...others.flatMap((tool) => [...calls(tool, '1', 25), ...calls(tool, '2', 25)]),
  ]);
  const verdictUnder = async (filter) => (await compare(filter))[0].tools[0].verdicts.latency;
  expect(await verdictUnder('tool:find')).toBe('slower');
  expect(await verdictUnder('')).toBe('too_few_calls');
});

test('versions go by number, or else by their first call', async () => {
  const served = (serverName, ...versions) =>
    versions.map((serverVersion) => call({ serverName, serverVersion }));
  const compare = await comparer([
    ...served('Hashes', 'f00d', 'beef', 'cafe', 'f00d'),
    ...served('Numbers', '2.0.0', '2.0.0-rc.1', '1.4.3', null),
    ...served('Single', '2.0.0'),
  ]);
  const pairs = async (...request) =>
    (await compare(...request)).map(({ server, before, after }) => [server, before, after]);
  const latest = [
    ['Hashes', 'beef', 'cafe'],
    ['Numbers', '2.0.0-rc.1', '2.0.0'],
  ];
  expect(await pairs()).toEqual(latest);
  expect(await pairs('version:2.0.0')).toEqual(latest);
  expect(await pairs('', { before: '1.4.3', after: '2.0.0' })).toEqual([['Numbers', '1.4.3', '2.0.0']]);
});

test('the tests give the p-values of SciPy', () => {
  // mannwhitneyu([1, 2, 2, 3, 5, 8], [2, 5, 8, 9, 9, 13, 21], method='asymptotic')
  expect(mannWhitney({ before: 6, after: 7, u: 36, ties: 42 }).p).toBeCloseTo(0.0364709, 6);
  expect(mannWhitney({ before: 5, after: 5, u: 12.5, ties: 990 }).p).toBeCloseTo(1, 6);
  // 2 * fisher_exact([[3, 27], [100, 9900]], alternative='greater').pvalue
  expect(fisherExact({ hits: 100, of: 10_000 }, { hits: 3, of: 30 })).toBeCloseTo(0.00698232, 8);
  expect(fisherExact({ hits: 0, of: 30 }, { hits: 0, of: 30 })).toBe(1);
});
