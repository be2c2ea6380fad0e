import { describeAlerts } from '@shared/alerts.ts';
import { subscribe } from '../service/client.ts';
import { notify } from '../state/notices.ts';
import { showItem } from './inbox-state.ts';

/** Tells of alerts in the page too, since a browser gets no desktop notification. Returns the function that ends it. */
export const followAlerts = () =>
  subscribe((event) => {
    if (event.type === 'showItem') showItem(event.item);
    if (event.type !== 'alerts') return;
    const { title, body } = describeAlerts(event.alerts);
    notify(`${title}: ${body}`);
  });
