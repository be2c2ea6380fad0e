import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { appendLines, callLine, callLines } from './support/logs.ts';

const inSession = (second, fields) =>
  callLine(20_000 + second, {
    sessionId: 'thirsty',
    clientName: 'cursor',
    userId: 'ada',
    responseLength: 400,
    ...fields,
  });
const watering = (second) =>
  inSession(second, { toolName: 'water', arguments: { bed: 3 }, durationMs: 1000 });

const THIRSTY = [
  inSession(10, { toolName: 'survey', durationMs: 10_000, intent: 'See which beds are dry' }),
  inSession(6, { toolName: 'weather', durationMs: 4000 }),
  ...[612, 614, 616].map(watering),
  inSession(618, { toolName: 'drain', isErrorResult: true, errorMessage: 'The valve is stuck' }),
];
const REPORT = inSession(617, {
  recordType: 'feedback',
  title: 'Water never arrives',
  description: 'Still dry.',
  severity: 'high',
});

test('the Sessions view shows where an agent got stuck, among ten thousand calls', async ({
  startOn,
  home,
}) => {
  const window = await startOn([...callLines(0, 10_000), ...THIRSTY]);
  const {
    page,
    rows,
    row,
    button,
    filter,
    details,
    selectedRows,
    file,
    press,
    expectRowCount,
    expectAccessible,
  } = window;

  await test.step("a call's details lead to its place in the waterfall", async () => {
    await row('tool_9990').click();
    await button(/Call 9,991 of 10,000/).click();
    await expect(page.getByRole('grid', { name: 'Waterfall' })).toHaveAttribute('aria-rowcount', '10001');
    await expect(selectedRows).toContainText('tool_9990');
    await page.getByRole('grid').focus();
    await press('Home');
    await expect(details.getByRole('heading', { name: 'tool_0' })).toBeVisible();
    expect(await rows.count()).toBeLessThan(60);
  });

  await test.step('the list', async () => {
    await button('All sessions').click();
    await expectRowCount(2);
    await appendLines(file, [REPORT]);
    await expect(row('thirsty').getByRole('gridcell')).toHaveText([
      ...['thirsty', 'Garden', '1.0.0', 'cursor', 'ada', /^16 Sep.* 15:33$/, '10.3 min', '6', '1', '1'],
      'repeated callfailed ending',
    ]);
    await expectAccessible();
    await button(/got stuck/).click();
    await expectRowCount(1);
  });

  await test.step('the waterfall', async () => {
    await row('thirsty').getByText('thirsty').click();
    await expect(rows).toHaveText([
      /survey.*See which beds are dry/,
      /weather/,
      /idle for 10.0 min/,
      /^10:11.0.*water.*repeated call/,
      /water/,
      /water/,
      /report.*Water never arrives/,
      /drain.*failed ending.*The valve is stuck/,
    ]);
    const [outer, inner] = await Promise.all(
      [0, 1].map((index) => rows.nth(index).locator('[data-shape]').boundingBox()),
    );
    expect((inner.x - outer.x) / outer.width).toBeCloseTo(0.2, 1);
    expect(inner.width / outer.width).toBeCloseTo(0.4, 1);

    await button(/repeated call water 3 calls · 5.0 s · 1.2k chars/).click();
    await expect(selectedRows).toContainText('10:11.0');
    await rows.nth(6).click();
    await expect(details).toContainText('Still dry.');
    await expectAccessible();

    await appendLines(file, [inSession(620, { toolName: 'rest' })]);
    await expect(button('1 new')).toBeVisible();
    await expectRowCount(8);
    await button('1 new').click();
    await expect(rows.last()).toContainText('rest');
    await expect(page.getByText('failed ending')).toHaveCount(0);

    await button('1 failure').click();
    await expect(filter).toHaveValue('session:thirsty is:failed');
    await expectRowCount(1);
    await button('Back').click();
    await expectRowCount(9);
  });

  await test.step('the session as Parquet', async () => {
    const path = join(home, 'thirsty.parquet');
    await window.answerSaveDialog(path);
    await button('Export').click();
    await page.getByRole('radio', { name: /Parquet/ }).check();
    await button('Export…').click();
    await expect(page.getByText(`Exported 8 records to ${path}`).first()).toBeVisible();
    expect(await readFile(path, 'latin1')).toMatch(/^PAR1.*thirsty.*PAR1$/s);
  });
});
