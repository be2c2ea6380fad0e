import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from './support/fixtures.ts';
import { commandFor, environmentFor } from './support/launch.ts';

test('a second start and a drop on the Dock open their paths in the first window', async ({
  start,
  samples,
  home,
}) => {
  const window = await start();
  const { executablePath, args } = commandFor(['Docs_Finder']);
  await promisify(execFile)(executablePath, args, { cwd: samples, env: environmentFor(home) });
  await window.expectRowCount(24);
  expect(window.app.windows()).toHaveLength(1);

  // This is how macOS reports a drop.
  await window.app.evaluate(
    ({ app }, paths) => paths.forEach((path) => app.emit('open-file', { preventDefault() {} }, path)),
    [join(samples, 'StockRoom'), join(samples, 'Docs_Finder')],
  );
  await window.expectRowCount(60);
});

test('the window, its theme and its time zone are remembered', async ({ onSamples, start, samples }) => {
  const bounds = { x: 40, y: 60, width: 1024, height: 680 };
  const boundsOf = ({ app }) =>
    app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  await expect(onSamples.rows.first()).toContainText('15:41:17');
  await onSamples.app.evaluate(
    ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to),
    bounds,
  );
  await onSamples.chooseMenuItem('theme:dark');
  await onSamples.chooseMenuItem('timeZone:utc');
  await expect(onSamples.rows.first()).toContainText('13:41:17');
  await expect.poll(() => boundsOf(onSamples)).toEqual(bounds);
  await onSamples.app.close();

  const again = await start(samples);
  await expect(again.rows.first()).toContainText('13:41:17');
  await expect(again.page.locator('html')).toHaveCSS('color-scheme', 'dark');
  expect(await boundsOf(again)).toEqual(bounds);
  await again.expectRowCount(60);
  await again.press('e');
  await expect(again.details).toContainText('Unknown SKU');
  await again.expectAccessible();
});

test('an error while drawing gives a message and a way back', async ({ onSamples, pageErrors }) => {
  const { page, ...window } = onSamples;
  // Not before the typing, or a late facet count would take the filter box away first.
  await window.filter.evaluate((filter) =>
    filter.addEventListener('input', () => {
      Object.defineProperty(Intl.NumberFormat.prototype, 'format', {
        get() {
          throw new Error('Out of digits');
        },
      });
      Number.prototype.toLocaleString = () => new Intl.NumberFormat().format();
    }),
  );
  await window.filter.fill('is:failed');
  await expect(page.getByRole('heading', { name: 'The window ran into an error' })).toBeVisible();
  await window.button('Reload').click();
  await window.expectRowCount(60);
  expect(pageErrors.splice(0).join()).toContain('Out of digits');
});

test('after a crash of the page, the user is told and can reload it', async ({ onSamples: { app } }) => {
  const message = await app.evaluate(({ BrowserWindow, dialog }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((resolve) => {
      dialog.showMessageBox = async (_window, { message, buttons }) => {
        webContents.once('did-finish-load', () => resolve(message));
        // Like a real dialog, it answers only after the event that reports the crash.
        await new Promise(setImmediate);
        return { response: buttons.indexOf('Reload') };
      };
      webContents.forcefullyCrashRenderer();
    });
  });
  expect(message).toContain('stopped working');

  // Playwright has given the crashed page up, so the new one is read through Electron.
  const pageText = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(pageText).toContain('60 calls');
});
