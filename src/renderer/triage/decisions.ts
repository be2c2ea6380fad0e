import type { DecidedStatus, DecisionRequest } from '@shared/contract/triage.ts';
import { call } from '../service/client.ts';
import { attempt, notify } from '../state/notices.ts';
import { createStore, patch, useStore } from '../state/store.ts';

export const STATUS_VERBS: Record<DecidedStatus, string> = {
  new: 'Reopened',
  accepted: 'Accepted',
  resolved: 'Resolved',
  dismissed: 'Dismissed',
  duplicate: 'Merged',
};

interface Leaving {
  /** Items that the list hides at once, so that quick keys never decide twice on the same one. */
  saving: readonly string[];
  saved: readonly string[];
  /** Counts finished writes. The list is asked again after each. */
  writes: number;
}

const leavingStore = createStore<Leaving>({ saving: [], saved: [], writes: 0 });

export const useLeaving = () => useStore(leavingStore);

/** For when the list itself has caught up with the writes. */
export function forgetSaved(): void {
  if (leavingStore.get().saved.length > 0) patch(leavingStore, { saved: [] });
}

export const showAllAgain = () => patch(leavingStore, { saved: [], writes: leavingStore.get().writes + 1 });

async function save(request: DecisionRequest, leaving: readonly string[]): Promise<string> {
  patch(leavingStore, { saving: [...leavingStore.get().saving, ...leaving] });
  let isSaved = false;
  try {
    const { action } = await call('decide', request);
    isSaved = true;
    return action;
  } finally {
    const { saving, saved, writes } = leavingStore.get();
    leavingStore.set({
      saving: saving.filter((id) => !leaving.includes(id)),
      saved: isSaved ? [...saved, ...leaving] : saved,
      writes: writes + 1,
    });
  }
}

/** Resolves with the action's id. A failure is shown to the user. */
export function decide(
  request: DecisionRequest & { status: DecidedStatus },
  { leaves, subject }: { leaves: boolean; subject: string },
) {
  const saving = save(request, leaves ? request.ids : []);
  const text = `${STATUS_VERBS[request.status]} ${subject}. Press z to undo.`;
  attempt(saving.then(() => notify(text)));
  return saving;
}
