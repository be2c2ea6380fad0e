import type { ComponentType } from 'react';
import { CallsView } from '../calls/CallsView.tsx';
import {
  useCallExports,
  useSessionExports,
  useToolExports,
  type ExportChoices,
} from '../export/export-choices.ts';
import { SessionsView } from '../sessions/SessionsView.tsx';
import type { View } from '../state/navigation.ts';
import { ToolsView } from '../tools/ToolsView.tsx';
import { ErrorsBadge, FeedbackBadge } from '../triage/InboxBadge.tsx';
import { useErrorExports, useFeedbackExports } from '../triage/item-exports.ts';
import { ErrorsCount, FeedbackCount } from '../triage/ItemCount.tsx';
import { ErrorsView, FeedbackView } from '../triage/TriageView.tsx';

interface ViewTab {
  id: View;
  label: string;
  Content: ComponentType;
  Badge?: ComponentType;
  /** For the status bar, in place of the number of calls. */
  Count?: ComponentType;
  useExports: () => ExportChoices;
}

export const VIEWS: ViewTab[] = [
  { id: 'calls', label: 'Calls', Content: CallsView, useExports: useCallExports },
  {
    id: 'feedback',
    label: 'Feedback',
    Content: FeedbackView,
    Badge: FeedbackBadge,
    Count: FeedbackCount,
    useExports: useFeedbackExports,
  },
  {
    id: 'errors',
    label: 'Errors',
    Content: ErrorsView,
    Badge: ErrorsBadge,
    Count: ErrorsCount,
    useExports: useErrorExports,
  },
  { id: 'tools', label: 'Tools', Content: ToolsView, useExports: useToolExports },
  { id: 'sessions', label: 'Sessions', Content: SessionsView, useExports: useSessionExports },
];
