import { onlyValue } from '@shared/filter/edit.ts';
import { useFilter } from '../state/navigation.ts';
import { SessionList } from './SessionList.tsx';
import { SessionPage } from './SessionPage.tsx';

/** A filter that names one session opens it, so that Back, export and the other views follow along. */
export function SessionsView() {
  const session = onlyValue(useFilter(), 'session');
  return session === undefined ? <SessionList /> : <SessionPage key={session} session={session} />;
}
