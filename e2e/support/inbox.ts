import { expect } from '@playwright/test';
import { callLine } from './logs.ts';

export const reportLine = (second, title, fields = {}) =>
  callLine(second, {
    ...{ recordType: 'feedback', toolName: undefined, feedbackType: 'issue', relatedTool: 'water' },
    ...{ title, description: `Seen at second ${second}`, severity: 'medium', ...fields },
  });

export function inboxOf({ page }) {
  const items = page.getByRole('listbox').getByRole('option');
  return {
    items,
    tab: (name) => page.getByRole('tab', { name }),
    status: (name) => page.getByRole('group', { name: 'Status' }).getByRole('button', { name }),
    around: page.getByRole('group', { name: 'What the agent did' }).getByRole('listitem'),
    expectTitles: (...titles) => expect(items).toHaveText(titles.map((title) => new RegExp(`^${title}`))),
  };
}
