import type { ComponentType } from 'react';
import { CallsView } from '../calls/CallsView.tsx';
import { FeedbackBadge } from '../feedback/FeedbackBadge.tsx';
import { FeedbackView } from '../feedback/FeedbackView.tsx';
import type { View } from '../state/navigation.ts';

interface ViewTab {
  id: View;
  label: string;
  Content: ComponentType;
  Badge?: ComponentType;
}

export const VIEWS: ViewTab[] = [
  { id: 'calls', label: 'Calls', Content: CallsView },
  { id: 'feedback', label: 'Feedback', Content: FeedbackView, Badge: FeedbackBadge },
];
