import type { Alert } from './contract/triage.ts';

const REASONS = { regressed: 'Regressed', 'high-severity': 'High-severity feedback' };
const BODY_LENGTH = 160;

/** One message for all that arrived together. Only the body holds log text. */
export function describeAlerts([{ reason, item }, ...others]: [Alert, ...Alert[]]) {
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return { title: REASONS[reason], body: `${item.server}: ${item.title}`.slice(0, BODY_LENGTH) + more };
}
