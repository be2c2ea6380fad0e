import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { useTempHome } from '@test/home.ts';
import { call, report } from '@test/logs.ts';
import { listItems, openTriage } from '@test/triage.ts';
import { openViewer } from '@test/viewer.ts';

const failure = (errorMessage, fields = {}) => call({ isErrorResult: true, errorMessage, ...fields });
const callsTo = (prefix, length) =>
  Array.from({ length }, (_, index) => call({ toolName: `${prefix}${index}` }));
const toolsOf = (rows) => rows.map(({ tool }) => tool);

test("a report is shown and exported with its own session's nearest calls", async () => {
  const before = callsTo('before', 10);
  const strangers = [call({ sessionId: 'other' }), call({ serverName: 'Other' }), call({ sessionId: null })];
  const reported = report({ title: 'A' });
  const sameMoment = call({ toolName: 'same moment', timestamp: reported.timestamp });
  const alone = report({ title: 'No session', sessionId: null });
  const triage = await openTriage(
    ...before,
    ...strangers,
    reported,
    sameMoment,
    alone,
    ...callsTo('after', 6),
  );
  const around = async (title) => {
    const [{ id }] = await triage.rows(`item:${(await triage.item(title)).id}`);
    return triage.calls.surroundings({ id });
  };

  const shown = await around('A');
  expect(toolsOf(shown.before)).toEqual([...before.slice(3).map(({ toolName }) => toolName), 'same moment']);
  expect(toolsOf(shown.after)).toEqual(['after0', 'after1', 'after2', 'after3']);
  expect(await around('No session')).toEqual({ before: [], after: [] });

  const lines = await triage.lines(`item:${(await triage.item('A')).id}`, { withCallsAround: true });
  const exported = lines.map((line) => JSON.parse(line)).map(({ toolName, title }) => toolName ?? title);
  expect(exported.sort()).toEqual([...toolsOf(shown.before), 'A', ...toolsOf(shown.after)].sort());
});

test('an error tells how often the next call succeeded, and what changed', async () => {
  const triage = await openTriage(
    failure('Only 14 left', {
      sessionId: 'a',
      arguments: { sku: 'x', order: { quantity: 900 }, rush: true },
    }),
    call({ sessionId: 'a', toolName: 'other' }),
    call({ sessionId: 'stranger' }),
    call({ sessionId: 'a', arguments: { sku: 'x', order: { quantity: 14 }, site: ['north'] } }),
    failure('Only 3 left', { sessionId: 'b', serverVersion: '1.1.0' }),
    failure('Only 2 left', { sessionId: 'b', serverVersion: '1.1.0' }),
    call({ sessionId: 'b', outcome: 'cancelled' }),
    failure('Only 1 left', { sessionId: null }),
    call({ sessionId: null }),
  );
  const { id } = await triage.item('Only 1 left');
  const details = await triage.calls.getItem({ id, utcOffsetMs: 0 });
  expect(details).toMatchObject({ count: 4, sessions: 2, hasOneVersion: false });
  expect(details.versions).toEqual([
    { value: '1.0.0', count: 2 },
    { value: '1.1.0', count: 2 },
  ]);
  expect(details.trend.totals.reduce((sum, count) => sum + count)).toBe(4);

  const { retried, succeeded, examples } = await triage.calls.itemRecovery({ id });
  expect({ retried, succeeded }).toEqual({ retried: 2, succeeded: 1 });
  expect(examples.map(({ changes }) => changes)).toEqual([
    [
      { path: 'order.quantity', before: '900', after: '14' },
      { path: 'rush', before: 'true', after: null },
      { path: 'site', before: null, after: '["north"]' },
    ],
  ]);
});

test('items in other words are suggested, and unrelated ones are not', async () => {
  const titles = [
    'Reservation ignores stock in other warehouses',
    'Cannot reserve across warehouses',
    'Search needs paging',
    'The export is not in the menu',
  ];
  const triage = await openTriage(
    ...titles.map((title) => report({ title })),
    report({ title: titles[0], serverName: 'Other' }),
    failure(titles[0]),
  );
  const { id } = (await listItems(triage, 'is:feedback server:Shop')).find(
    ({ title }) => title === titles[0],
  );
  expect((await triage.calls.similarItems({ id })).map(({ title }) => title)).toEqual([titles[1]]);
  expect(await listItems(triage, 'status:duplicate')).toEqual([]);
});

test('in the bug report, log text is redacted and stays quoted text', async () => {
  const hostile = (name) =>
    `\`\`\` ${name}\n\`\`\`\`\n# HOSTILE <img src=x> [HOSTILE](https://x.example)\r~~~\n\n@HOSTILE \``;
  const secret = 'Bearer abcdefghijklmnop0123456789';
  const names = { serverName: hostile('server'), serverVersion: hostile('version') };
  const triage = await openTriage(
    failure(hostile('error'), {
      ...names,
      toolName: hostile('tool'),
      arguments: { password: 'hunter2', text: hostile('argument') },
      response: secret,
    }),
    report({
      ...names,
      title: `${hostile('title')} ${secret}`,
      description: hostile('description'),
      relatedTool: '`',
      severity: hostile('severity'),
      feedbackType: '',
    }),
  );
  const items = await listItems(triage);
  await triage.calls.decide({ ids: items.map(({ id }) => id), note: hostile('note') });

  const leaves = (node) => node.children?.flatMap(leaves) ?? [node];
  expect(items).toHaveLength(2);
  for (const { id } of items) {
    const markdown = await triage.calls.itemMarkdown({ id });
    expect(markdown).not.toMatch(/hunter2|abcdefghijklmnop/);
    const nodes = leaves(fromMarkdown(markdown));
    expect(new Set(nodes.filter(({ value }) => value?.includes('HOSTILE')).map(({ type }) => type))).toEqual(
      new Set(['code', 'inlineCode']),
    );
    expect(JSON.parse(nodes.find(({ lang }) => lang === 'json').value).params).toEqual({
      name: hostile('tool'),
      arguments: { password: '***REDACTED***', text: hostile('argument') },
    });
  }
});

test('a soft-error rule is previewed, applies to old and new calls without a new read, and can go again', async () => {
  const triage = await openTriage(
    call({ response: 'Sorry: no order 1\nTry later' }),
    call({ response: 'sorry: no order 2', toolName: 'other' }),
    call({ response: 'Found. Sorry: for the wait' }),
    call({ response: '[ERROR] Built in' }),
  );
  const rule = { pattern: '^sorry:', server: 'shop', tool: 'find' };
  expect(await triage.calls.previewRule({ ...rule, tool: null })).toMatchObject({ count: 2 });
  expect(await triage.calls.previewRule(rule)).toMatchObject({
    count: 1,
    examples: [{ excerpt: 'Sorry: no order 1\nTry later' }],
  });
  expect(await triage.count('is:failed')).toBe(1);

  await triage.calls.saveRule(rule);
  expect(await triage.status()).toMatchObject({ sequence: 4 });
  await triage.log(call({ response: 'SORRY: no order 3' }));
  expect(await triage.item('SORRY: no order 3')).toMatchObject({ count: 2 });
  expect(await (await openViewer([triage.folder])).count('outcome:soft_error')).toBe(3);

  await triage.calls.deleteRule(rule);
  expect(await triage.statuses()).toEqual({ '[ERROR] Built in': 'new' });
});

test('a pattern that cannot run is refused, and left out if it is in the settings all the same', async () => {
  const triage = await openTriage(call({ response: 'fine' }));
  const rule = { pattern: '(unclosed', server: null, tool: null };
  await expect(triage.calls.saveRule(rule)).rejects.toThrow('not a valid regular expression');
  const entry = { version: 1, type: 'rule', rule, isActive: true };
  appendFileSync(join(useTempHome(), 'tooltrail', 'settings.journal'), JSON.stringify(entry));
  await expect
    .poll(async () => (await triage.status()).warnings)
    .toEqual([expect.stringContaining('rule is left out')]);
  await triage.log(call());
});
