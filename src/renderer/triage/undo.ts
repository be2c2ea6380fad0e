import type { ItemKind } from '@shared/contract/triage.ts';
import { call } from '../service/client.ts';
import { notify } from '../state/notices.ts';
import { showAllAgain } from './decisions.ts';

interface Undoable {
  /** Undefined if the decision could not be saved. */
  action: Promise<string | undefined>;
  returnToItem: () => void;
}

/** One stack for each view, so that `z` never undoes what is out of sight. */
const undoable: Record<ItemKind, Undoable[]> = { feedback: [], error: [] };
const undone = new Set<string>();

export function offerUndo(kind: ItemKind, saving: Promise<string>, returnToItem: () => void): void {
  undoable[kind].push({ action: saving.catch(() => undefined), returnToItem });
}

export async function undo(action: string) {
  await call('undoDecision', { action });
  undone.add(action);
  showAllAgain();
  notify('Undone');
}

export async function undoLast(kind: ItemKind) {
  for (let last = undoable[kind].pop(); last; last = undoable[kind].pop()) {
    const action = await last.action;
    if (action === undefined || undone.has(action)) continue;
    await undo(action);
    last.returnToItem();
    return;
  }
  notify('There is nothing to undo.');
}
