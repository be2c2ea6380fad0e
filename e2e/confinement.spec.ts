import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { appendLines, callLine } from './support/logs.ts';

test('the page has no Node, no permissions and no other windows', async ({ onSamples: { page } }) => {
  const seen = await page.evaluate(async () => ({
    url: location.href,
    node: typeof require + typeof process,
    opened: window.open('about:blank'),
    permission: await Notification.requestPermission(),
  }));
  expect(seen).toEqual({
    url: 'tooltrail://app/',
    node: 'undefinedundefined',
    opened: null,
    permission: 'denied',
  });
});

test('the page can neither navigate away nor fetch', async ({ onSamples: { app, page }, pageErrors }) => {
  const requests = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;

  expect(await page.evaluate((url) => fetch(url, { mode: 'no-cors' }).catch(({ name }) => name), url)).toBe(
    'TypeError',
  );
  const navigation = await app.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const attempt = new Promise((resolve) => webContents.once('will-navigate', resolve));
    await webContents.executeJavaScript(`location.href = '${url}'`);
    return { wasStopped: (await attempt).defaultPrevented, url: webContents.getURL() };
  }, url);
  expect(navigation).toEqual({ wasStopped: true, url: 'tooltrail://app/' });
  server.close();
  expect(requests).toEqual([]);
  expect(pageErrors.splice(0).join()).toContain('Content Security Policy');
});

test('the page cannot make the app read or write a path that the user did not choose', async ({
  start,
  samples,
  home,
}) => {
  const { page } = await start();
  const replies = await page.evaluate(
    async ([folder, target]) => {
      const { call, dropFiles } = window.tooltrail;
      const request = { format: 'jsonl', scope: { filter: '', asOf: { sequence: 0, time: 0 } } };
      return [
        await call(-1, 'openPaths', [folder]),
        await call(-2, 'addSources', [folder]),
        await call(-3, 'exportRecords', { request, targetId: target }),
        await call(-4, 'getRecord', { id: folder }),
        await call(-5, 'showRecordFile', { id: folder }),
        await call(-6, 'listProblems', { offset: -1, limit: 1 }),
        await dropFiles([new File([], folder)], 'open'),
      ];
    },
    [samples, join(home, 'chosen.jsonl')],
  );
  expect(replies).toEqual(Array(7).fill({ error: expect.any(String) }));
  const { result } = await page.evaluate(() => window.tooltrail.call(-7, 'status', {}));
  expect(result.sources.map(({ path }) => path)).not.toContain(samples);
  expect(await readdir(home)).not.toContain('chosen.jsonl');
});

test('the app makes no network request', async ({ start, samples, home }) => {
  const netLog = join(home, 'net-log.json');
  const { app, page, ...window } = await start(`--log-net-log=${netLog}`, samples);
  await app.evaluate(() => {
    globalThis.sockets = 0;
    process
      .getBuiltinModule('diagnostics_channel')
      .subscribe('net.client.socket', () => globalThis.sockets++);
  });
  await window.expectRowCount(60);
  await window.filter.fill('is:failed');
  await window.press('Enter', 'j');
  await expect(window.details).toBeVisible();
  for (const tab of await page.getByRole('tab').all()) await tab.click();
  expect(await app.evaluate(() => globalThis.sockets)).toBe(0);
  await app.close();

  // Chromium's own record of all that its network stack did, from the start.
  const { constants, events } = JSON.parse(await readFile(netLog, 'utf8'));
  const outward = ['URL_REQUEST_START_JOB', 'HOST_RESOLVER_MANAGER_REQUEST', 'TCP_CONNECT'].map(
    (name) => constants.logEventTypes[name],
  );
  expect(outward).not.toContain(undefined);
  expect(events.filter(({ type }) => outward.includes(type))).toEqual([]);
});

test('markup in every field stays text, in every view', async ({ start, home }) => {
  const markup = (field) => `<blink>${field}</blink><img src=x onerror=missing()>`;
  const marked = (fields) => Object.fromEntries(fields.split(' ').map((field) => [field, markup(field)]));
  const common = marked('serverName serverVersion sessionId userId clientName clientVersion unknownField');
  const call = {
    ...common,
    ...marked('toolName intent errorMessage errorCode errorDetail response requestId traceId'),
  };
  const report = {
    ...common,
    ...marked(
      'feedbackType title description relatedTool severity expectedBehavior actualBehavior additionalContext',
    ),
  };
  await appendLines(join(home, 'logs', 'markup.jsonl'), [
    callLine(0, { ...call, isErrorResult: true, arguments: { [markup('key')]: markup('value') } }),
    JSON.stringify({
      schemaVersion: 1,
      timestamp: '2026-09-16T08:00:01Z',
      recordType: 'feedback',
      ...report,
    }),
    JSON.stringify({ schemaVersion: 1, recordType: markup('recordType') }),
  ]);
  const { page, details, ...window } = await start(join(home, 'logs'));
  const expectOnlyText = async (place, field) => {
    await expect(place).toContainText(markup(field));
    await expect(page.locator('blink, img')).toHaveCount(0);
  };

  await window.expectRowCount(1);
  await window.press('j');
  for (const field of [...Object.keys(call), 'key', 'value']) await expectOnlyText(details, field);
  await window.button('Raw line').click();
  await window.filter.fill('server:');
  await expectOnlyText(page.getByRole('listbox', { name: 'Completions' }), 'serverName');
  await window.filter.fill('blink');

  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await expectOnlyText(page.getByRole('tabpanel'), 'serverName');
    await window.press('j');
  }
  await page.getByRole('tab', { name: 'Feedback' }).click();
  await page.getByText(markup('title')).first().click();
  for (const field of ['title', 'description', 'expectedBehavior', 'actualBehavior', 'additionalContext']) {
    await expectOnlyText(page.getByRole('tabpanel'), field);
  }
  await window.button('1 problem').click();
  await expectOnlyText(window.dialog('Sources'), 'serverName');
});
