import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { appendLines, callLine, readLines } from './support/logs.ts';

const TODAYS_FILE = 'StockRoom/2026-09-15/StockRoom_21076_f048c0ab74214133ab84667d95767f08.jsonl';

test('tail the samples, find the slow failures of one server, read one and export them', async ({
  onSamples,
  samples,
  home,
}) => {
  const { page, filter, rows, details, statusBar, ...window } = onSamples;
  await expect(page.getByRole('grid', { name: 'Tool calls' })).toHaveAttribute('aria-rowcount', '61');
  await expect(page.getByRole('tab')).toContainText(['Calls', 'Feedback', 'Errors']);

  const appended = callLine(1, {
    serverName: 'StockRoom',
    toolName: 'count_pallets',
    durationMs: 250,
    isErrorResult: true,
    errorMessage: 'Aisle 9 is closed.',
  });
  await appendLines(join(samples, TODAYS_FILE), [appended]);
  await expect(rows.first()).toContainText('count_pallets');

  await window.facet('StockRoom').check();
  await window.facet('failed').check();
  await window.facet('over 100 ms').check();
  await expect(filter).toHaveValue('server:StockRoom is:failed duration>100ms');
  await expect(statusBar).toContainText('2 of 61 calls');

  await window.row('sync_supplier').click();
  await expect(details.getByRole('heading', { name: 'sync_supplier' })).toBeVisible();
  await expect(details.getByRole('group', { name: 'Error' })).toContainText('The operation was canceled.');
  await window.expectAccessible();

  const target = join(home, 'failures.jsonl');
  await window.answerSaveDialog(target);
  await window.button('Export').click();
  await window.button('Export…').click();
  await expect(page.getByText(`Exported 2 calls to ${target}`)).toBeVisible();

  const lines = await readLines(target);
  expect(lines.map((line) => JSON.parse(line).toolName)).toEqual(['sync_supplier', 'count_pallets']);
  expect(lines.at(-1)).toBe(appended);
  expect(await readFile(target, 'utf8')).not.toMatch(/[\r\uFEFF]/);

  await window.answerOpenDialog([target]);
  await window.chooseMenuItem('openFiles');
  await expect(statusBar).toContainText(/^2 calls/);
});
