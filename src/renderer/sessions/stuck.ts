import type { StuckCost, StuckKind } from '@shared/contract/sessions.ts';
import { countOf, formatDuration, formatSize } from '../format/numbers.ts';

export const STUCK_LOOKS: Record<StuckKind, { label: string; tone: 'warning' | 'failure' }> = {
  repeat: { label: 'repeated call', tone: 'warning' },
  failures: { label: 'failure run', tone: 'failure' },
  ending: { label: 'failed ending', tone: 'failure' },
};

export const describeCost = ({ calls, durationMs, responseChars }: StuckCost) =>
  [countOf(calls, 'call'), formatDuration(durationMs)]
    .concat(responseChars === null ? [] : `${formatSize(responseChars)} chars`)
    .join(' · ');
