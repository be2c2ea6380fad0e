import { INBOX_STATUSES, type ItemStatus } from '@shared/contract/triage.ts';
import { findTerms, picksItems, replaceTerms } from '@shared/filter/edit.ts';

export const TABS = {
  inbox: { label: 'Inbox', statuses: INBOX_STATUSES },
  accepted: { label: 'Accepted', statuses: ['accepted'] },
  resolved: { label: 'Resolved', statuses: ['resolved'] },
  dismissed: { label: 'Dismissed', statuses: ['dismissed', 'duplicate'] },
} as const satisfies Record<string, { label: string; statuses: readonly ItemStatus[] }>;
export type Tab = keyof typeof TABS;
export const TAB_ORDER = Object.keys(TABS) as Tab[];

/** A filter that names items or statuses is shown whole, since a tab could only hide what it asks for. */
export const overridesTabs = (filter: string) => findTerms(filter, picksItems).length > 0;

export const withoutItemTerms = (filter: string) => replaceTerms(filter, picksItems, []);

/** The filter text for the records behind a tab. */
export const tabTerm = (tab: Tab | null) => (tab ? `status:${TABS[tab].statuses.join(',')}` : '');
