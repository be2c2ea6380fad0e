import { join } from 'node:path';
import { expect, test } from './support/fixtures.ts';
import { appendLines, callLine, callLines } from './support/logs.ts';

const heading = (window, name) => window.page.getByRole('heading', { name });

test('with no logs yet, it waits for the default folder to appear', async ({ start, home }) => {
  const window = await start();
  await expect(heading(window, 'No logs yet')).toBeVisible();
  await window.expectAccessible();

  const folder = await window.page.getByRole('listitem').first().textContent();
  expect(folder).toContain(home);
  await appendLines(join(folder, 'Garden', '2026-09-16', 'Garden_7.jsonl'), callLines(0, 2));
  await window.expectRowCount(2);
});

test('sources are removed, added, and there again at the next start', async ({ start, samples }) => {
  const window = await start();
  await window.chooseMenuItem('showSources');
  const remove = window.button('Remove from the sources');
  await expect(remove.first()).toBeVisible();
  for (let left = await remove.count(); left > 0; left--) {
    await remove.first().click();
    await expect(remove).toHaveCount(left - 1);
  }
  await window.press('Escape');
  await expect(heading(window, 'No sources')).toBeVisible();

  await window.answerOpenDialog([samples]);
  await window.button('Add a folder…').click();
  await window.expectRowCount(60);
  await window.app.close();

  const again = await start();
  await again.button(/^1 source · 10 files/).click();
  await expect(again.dialog('Sources').getByRole('row', { name: 'StockRoom' })).toContainText(
    /6.*20 kB.*40.*14 Sep.*15:41/,
  );
  await again.button('StockRoom').click();
  await again.expectRowCount(36);
});

test('a broken line is listed with its file, line and cause, between good records', async ({
  start,
  home,
}) => {
  const file = join(home, 'logs', 'mixed.jsonl');
  await appendLines(file, [callLine(0), '{"broken', callLine(1)]);
  const window = await start(file);
  await window.expectRowCount(2);
  await window.button('1 problem').click();
  const problem = window.dialog('Sources').getByRole('listitem');
  await expect(problem).toContainText(`${file}, line 2`);
  await expect(problem).toContainText('JSON');
  await window.expectAccessible();
});

test('a missing folder is unreadable, not empty', async ({ start, home }) => {
  const window = await start(join(home, 'gone'));
  await expect(heading(window, 'The logs could not be read')).toBeVisible();
  await window.button('Show 1 problem').click();
  await expect(window.dialog('Sources')).toContainText('Cannot be reached');
});

test('dropped paths are added, or opened as a view of their own', async ({ start, samples, home }) => {
  const window = await start();
  const devTools = await window.page.context().newCDPSession(window.page);
  async function drop(path, targetName) {
    const drag = (type, point) =>
      devTools.send('Input.dispatchDragEvent', {
        type,
        ...point,
        data: { items: [], files: [path], dragOperationsMask: 1 },
      });
    await drag('dragEnter', { x: 300, y: 300 });
    const { x, y } = await window.page.getByText(targetName, { exact: true }).boundingBox();
    await drag('dragOver', { x, y });
    await drag('dragOver', { x, y });
    await drag('drop', { x, y });
  }

  await drop(samples, 'Add to sources');
  await window.expectRowCount(60);
  await window.filter.fill('is:failed');
  await window.expectRowCount(6);

  const colleagues = join(home, 'from-a-colleague.jsonl');
  await appendLines(colleagues, callLines(0, 3));
  await drop(colleagues, 'Open');
  await window.expectRowCount(3);
  const banner = window.page.getByRole('group', { name: 'Opened paths' });
  await expect(banner).toContainText(colleagues);

  await window.button('Close and show saved sources').click();
  await window.expectRowCount(60);
  await expect(banner).toBeHidden();
});
