import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { environmentFor, ROOT } from './support/launch.ts';
import { callLine, readLines } from './support/logs.ts';

const ONE_LINE_SERVER = `
  import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
  import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
  import { withObservability } from '@tooltrail/writer';

  const server = new McpServer({ name: 'Tides', version: '1.0.0' });
  withObservability(server);
  server.registerTool('next_high_tide', {}, () => ({ content: [{ type: 'text', text: '14:05' }] }));
  await server.connect(new StdioServerTransport());`;

test('a call and a report appear live, with nothing configured on either side', async ({ start, home }) => {
  const { page, ...window } = await start();
  await expect(page.getByText('No logs yet')).toBeVisible();

  // Like a real client, this one does not pass XDG_DATA_HOME on to the server.
  const { HOME, USERPROFILE, LOCALAPPDATA } = environmentFor(home);
  const client = new Client({ name: 'harbour-agent', version: '2.0.0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: ['--input-type=module', '--eval', ONE_LINE_SERVER],
      cwd: ROOT,
      env: { HOME, USERPROFILE, LOCALAPPDATA },
    }),
  );
  try {
    await client.callTool({ name: 'next_high_tide', arguments: { context: 'Plan the crossing.' } });
    await window.row('next_high_tide').click();
    for (const text of ['Tides', 'harbour-agent', 'Plan the crossing.', '14:05']) {
      await expect(window.details).toContainText(text);
    }

    await client.callTool({
      name: 'report_observability_feedback',
      arguments: { feedbackType: 'issue', title: 'The tide has no date', description: 'Is it today?' },
    });
    await page.getByRole('tab', { name: 'Feedback' }).click();
    await expect(page.getByText('The tide has no date').first()).toBeVisible();
  } finally {
    await client.close();
  }
});

test('an export can redact and leave out responses, and remembers that', async ({ startOn, start, home }) => {
  const first = await startOn([callLine(0, { arguments: { to: 'owner@example.org' }, response: 'Sent' })]);
  const path = join(home, 'shared.jsonl');
  const boxes = ({ page }) =>
    [/^Redact secrets/, /^Leave out responses/].map((name) => page.getByRole('checkbox', { name }));
  await first.answerSaveDialog(path);
  await first.chooseMenuItem('export');
  await expect(first.dialog('Export')).toContainText('The whole list: 1 call');
  for (const box of boxes(first)) await box.check();
  await first.button('Export…').click();
  await expect(first.page.getByText('Exported 1 call')).toBeVisible();
  expect(await readLines(path)).toEqual([
    callLine(0, { arguments: { to: '***REDACTED***' }, response: null }),
  ]);
  await first.app.close();

  const second = await start(path);
  await second.expectRowCount(1);
  await second.chooseMenuItem('export');
  for (const box of boxes(second)) await expect(box).toBeChecked();
});
