import { describeAlerts } from '@shared/alerts.ts';
import type { Alert } from '@shared/contract/triage.ts';
import { Notification, type BrowserWindow } from 'electron';
import { sendEvent } from './ipc.ts';
import { bringToFront } from './window.ts';

/** Held on to, since a notification that is collected as garbage no longer reports its click. */
let shown: Notification | undefined;

/** Linux desktops read a body as markup. */
const asText = (body: string) =>
  process.platform === 'linux' ? body.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`) : body;

export function showNotification(window: BrowserWindow, alerts: [Alert, ...Alert[]]): void {
  const { title, body } = describeAlerts(alerts);
  const [{ item }] = alerts;
  shown = new Notification({ title, body: asText(body) });
  shown.on('click', () => {
    bringToFront(window);
    sendEvent(window, { type: 'showItem', item });
  });
  shown.show();
}
