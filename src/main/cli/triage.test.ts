import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '@test/cli.ts';
import { jsonl, logFolder, report, SAMPLES } from '@test/logs.ts';

const logs = ['-p', join(SAMPLES, 'dotnet/logs')];
const triage = (...args) => runCli(['triage', ...args, ...logs]);
const list = async (filter) => JSON.parse((await triage('list', filter, '--json')).stdout);

test('items are listed, shown and decided on', async () => {
  const items = await list('is:feedback');
  expect(items.reduce((sum, { count }) => sum + count, 0)).toBe(8);
  const [first, second] = items;
  expect(first).toMatchObject({
    kind: 'feedback',
    status: 'new',
    severity: 'high',
    lastSeen: expect.stringMatching(/Z$/),
  });

  expect(await triage('set', first.id, 'accepted', '--note', 'On the list')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  await triage('set', second.id, 'duplicate', '--of', first.id);
  expect(await list('status:accepted')).toMatchObject([{ id: first.id, count: first.count + second.count }]);
  const { stdout } = await triage('show', first.id);
  expect(stdout).toContain(first.title);
  expect(stdout).toContain('On the list');
});

test.each([
  [['set', 'a', 'regressed'], 2, 'regresses by itself'],
  [['set', 'a', 'duplicate'], 2, '--of'],
  [['set', 'a', 'accepted', '--as-of-now'], 2, 'resolved'],
  [['list', 'status:done'], 2, 'dismissed'],
  [['show', 'nothing'], 1, 'no item with the id nothing'],
])('triage %j exits with %i', async (args, code, message) => {
  expect(await triage(...args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
});

test('terminal escapes in a report stay text', async () => {
  const folder = logFolder({ 'a.jsonl': jsonl(report({ title: 'A\x1b[2Jb', description: '\x1b]0;x\x07' })) });
  const table = (await runCli(['triage', 'list', '-p', folder])).stdout;
  const { stdout } = await runCli(['triage', 'show', table.split('\n')[1].slice(0, 12), '-p', folder]);
  expect(table).toContain('A\\u001b[2Jb');
  expect(stdout).toContain('\\u001b]0;x\\u0007');
});
