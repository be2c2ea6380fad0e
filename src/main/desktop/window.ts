/// <reference types="electron-vite/node" />
import { app, BrowserWindow, dialog, Menu, nativeTheme } from 'electron';
import icon from '../../../assets/icon.png?asset';
import { builtPath } from '../page/files.ts';
import { PAGE_URL } from './page.ts';
import { recallWindowState, rememberWindowState } from './window-state.ts';

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The Tooltrail window stopped working.',
    detail: `Its process ended (${reason}). Your logs and settings are not affected.`,
    buttons: ['Reload', 'Quit'],
    cancelId: 1,
  });
  if (response === 0) await window.loadURL(PAGE_URL);
  else app.quit();
}

export function createWindow(): BrowserWindow {
  const { bounds, isMaximized } = recallWindowState();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 900,
    minHeight: 480,
    title: 'Tooltrail',
    icon,
    // The page's own background, so that nothing flashes before it is painted.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171e' : '#ffffff',
    webPreferences: {
      preload: builtPath('preload', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();

  window.on('close', () => rememberWindowState(window));
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason !== 'clean-exit') void offerReload(window, reason);
  });
  // Electron has no context menu of its own for text.
  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === '') return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });

  void window.loadURL(PAGE_URL);
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}
